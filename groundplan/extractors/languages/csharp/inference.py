"""C#'s own rules: namespaces, delegates, tuples, nullable values and `await`."""

from groundplan.extractors.languages.csharp.extensions import Extensions
from groundplan.extractors.languages.csharp.facts import LANGUAGE, CSharpOp
from groundplan.extractors.languages.csharp.library import BUILT_INS, ENUMERABLE, csharp_library
from groundplan.extractors.languages.csharp.namespaces import Namespaces, meanings, qualified
from groundplan.extractors.languages.csharp.projects import Projects
from groundplan.extractors.languages.nominal.inference import NominalInference
from groundplan.extractors.languages.nominal.overloads import Given
from groundplan.extractors.languages.shared.calls import Arguments
from groundplan.extractors.languages.shared.declarations import Frame
from groundplan.extractors.languages.shared.values import (
    UNKNOWN,
    Kind,
    Value,
    Values,
    argument,
    external,
    found_by,
    outside_object,
)
from groundplan.extractors.project import Project


class CSharpInference(NominalInference):
    """A namespace's value is its name as written, and its receiver is the namespace that it is written in."""

    language = LANGUAGE
    built_ins = BUILT_INS
    iterable = ENUMERABLE
    prefers_derived = True
    has_partial_classes = True

    def __init__(self, project: Project) -> None:
        projects = Projects(project)
        super().__init__(project, csharp_library(), projects.at)
        self.namespaces = Namespaces(self, projects)
        self._extensions = Extensions(self)
        self.rules[CSharpOp.AWAIT] = self._await
        self.rules[CSharpOp.ATTRIBUTE] = self._attribute

    def namespace_value(self, path: str, written_in: str, name: str) -> Value:
        return Value(Kind.MODULE, path, name, receiver=Value(Kind.MODULE, path, written_in))

    def module_member(self, module: Value, name: str) -> Values:
        written_in = module.receiver.name if module.receiver else ""
        for namespace in meanings(written_in, module.name):
            if found := self.namespaces.find(module.path, namespace, name):
                return found
        dotted = qualified(module.name, name.partition("`")[0])
        if (plain := dotted.removeprefix("global.")) in self.library or "`" in name:
            return external(plain)
        return (self.namespace_value(module.path, written_in, dotted),)

    def top_level_type(self, path: str, namespace: str, name: str) -> Values:
        return self.namespaces.simple(path, namespace, name)

    def unplaced(self, path: str, namespace: str, name: str, is_type: bool) -> Values:
        plain = name.partition("`")[0]
        known = self.library.full_names.get(plain)
        if known or is_type or plain != name:
            return external(known or plain)
        return (self.namespace_value(path, namespace, name),)

    def static_imports(self, path: str, namespace: str, name: str) -> Values:
        levels = self.namespaces.levels(path, namespace)
        found = [
            type_ for level in levels if level.static for type_ in self.namespaces.static_types(path, level)
        ]
        return tuple(external(type_.name)[0] if type_.kind == Kind.MODULE else type_ for type_ in found)

    def extension(self, frame: Frame, receiver: Value, name: str, given: Given) -> Values:
        return self._extensions.find(frame.path, receiver, name, given)

    def is_extension(self, name: str) -> bool:
        return self._extensions.exist(name)

    def invocable_value(self, receiver: Value, name: str) -> Values:
        found = super().own_value(receiver, name)
        value = self.settle(found)[0] if found else UNKNOWN[0]
        may_be_delegate = value.kind == Kind.OBJECT and value.name.endswith(
            ("Delegate", "Handler", "Callback")
        )
        return found if may_be_delegate or self.function_type(value) else ()

    def own_value(self, receiver: Value, name: str) -> Values:
        """A method that is read becomes a delegate."""
        found = super().own_value(receiver, name)
        for candidate in () if found else self.calls.candidates(receiver, name):
            function = candidate.function
            return (Value(function.kind, function.path, function.name, receiver.method, (), receiver),)
        return found

    def function_type(self, type_: Value) -> Value | None:
        if type_.kind == Kind.FUNCTION:
            return self.calls.signature(type_, 0) if self.calls.overloads(type_) else None
        if type_.name == "System.Linq.Expressions.Expression":
            return self.function_type(argument(type_, 0)[0])
        if type_.name not in ("System.Func", "System.Action"):
            return super().function_type(type_)
        parts = type_.arguments if type_.name == "System.Func" else (*type_.arguments, UNKNOWN)
        return Value(Kind.CALLABLE, "", "", type_.method, (*parts[-1:], *parts[:-1]))

    def method_result(self, method: Value, arguments: Arguments) -> Values:
        if method.kind in (Kind.VARIABLE, Kind.PROPERTY):
            return self.instance_call(self.value_of(method)[0], arguments)
        if method.name in ("System.Func.Invoke", "System.Action.Invoke") and method.receiver:
            return self.instance_call(method.receiver, arguments)
        return super().method_result(method, arguments)

    def missing_member(self, receiver: Value, name: str) -> Values:
        if receiver.kind == Kind.INSTANCE and not self.methods.surely_outside(receiver, name):
            # The members of a nullable value, whose `?` is not kept.
            if name == "HasValue":
                return outside_object("bool")
            if name == "Value" and self.hierarchy.superclass(receiver.path, receiver.name) in _OF_VALUE_TYPES:
                return (receiver,)
        return super().missing_member(receiver, name)

    def outside_member(self, value: Value, name: str) -> Values:
        if value.kind == Kind.OBJECT and value.name.startswith("("):
            names = value.name[1:-1].split(",")
            numbered = [f"Item{position}" for position in range(1, len(names) + 1)]
            return (
                argument(value, (names + numbered).index(name) % len(names))
                if name in names + numbered
                else UNKNOWN
            )
        member = super().outside_member(value, name)[0]
        if value.kind == Kind.OBJECT and self.library.member(value.name, name):
            result = self.calls.result(member)
            return (member,) if result[0].kind == Kind.RESULT else result
        return (member,)

    def _await(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        task = self.evaluate(frame, operands[0])[0]
        if task.kind == Kind.OBJECT and task.arguments:
            return found_by(argument(task, 0), task.method)
        return (task,) if task.kind == Kind.RESULT else UNKNOWN

    def _attribute(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        place = frame.expressions[operands[0]][2]
        name, mark, arity = text.partition("`")
        found = self.type_named(frame.path, place, f"{name}Attribute{mark}{arity}")
        if found[0].kind != Kind.EXTERNAL:
            return found
        found = self.type_named(frame.path, place, text)
        ancestors = (
            self.hierarchy.ancestors(found[0].path, found[0].name) if found[0].kind == Kind.CLASS else ()
        )
        is_attribute = any(ancestor.name.endswith("Attribute") for ancestor in ancestors)
        return found if is_attribute else external(name)


_OF_VALUE_TYPES = (None, *external("System.Enum"))
