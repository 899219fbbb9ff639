"""Java's rules for simple names: imports, the file's own package, then wildcards."""

from groundplan.extractors.languages.java.artifacts import is_surely_declared
from groundplan.extractors.languages.java.facts import (
    LANGUAGE,
    STATIC_WILDCARDS,
    WILDCARDS,
    JavaOp,
    import_key,
    static_import_key,
)
from groundplan.extractors.languages.java.library import BUILT_INS, java_library
from groundplan.extractors.languages.java.modules import Modules
from groundplan.extractors.languages.nominal.inference import NominalInference
from groundplan.extractors.languages.shared.calls import Arguments
from groundplan.extractors.languages.shared.declarations import Frame
from groundplan.extractors.languages.shared.facts import Op
from groundplan.extractors.languages.shared.values import (
    Kind,
    Value,
    Values,
    argument,
    external,
    found_by,
    outside_object,
    substitute,
)
from groundplan.extractors.project import Project
from groundplan.model.confidence import Method


class JavaInference(NominalInference):
    language = LANGUAGE
    built_ins = BUILT_INS
    iterable = "java.lang.Iterable"

    def __init__(self, project: Project) -> None:
        super().__init__(project, java_library(), Modules(project).at)
        self.rules[JavaOp.CASE] = self._case

    def qualified(self, path: str, dotted: str) -> Values:
        """The type that an import names."""
        return self.project.remember(self._qualified, path.rpartition("/")[0], dotted, otherwise=())

    def module_member(self, module: Value, name: str) -> Values:
        dotted = f"{module.name}.{name}"
        if module.name not in self.types.named(name):
            return external(dotted) if name[:1].isupper() else self.module(module.path, dotted)
        found = self.types.find(module.path, module.name, name)
        if not found and (stray := self.types.stray(module.name, name)):
            found = () if is_surely_declared(dotted, self.types.module_of(module.path).packages) else stray
        return found or (external(dotted) if name[:1].isupper() else self.module(module.path, dotted))

    def top_level_type(self, path: str, namespace: str, name: str) -> Values:
        for dotted in self._listed(path, import_key(name)):
            return tuple(map(_imported, self.qualified(path, dotted)))
        for owner in self._listed(path, static_import_key(name)):
            if found := self._nested_in(path, owner, name):
                return found
        own = self.declarations.symbol(path, name)
        if own and own.kind == Kind.CLASS:
            return (own,)
        if found := self.types.find(path, namespace, name):
            return found
        wildcards = self._listed(path, WILDCARDS)
        for owner in wildcards:
            if found := self.types.find(path, owner, name) or self._nested_in(path, owner, name):
                return found_by(found, Method.IMPORT)
        for owner in self._listed(path, STATIC_WILDCARDS):
            if found := self._nested_in(path, owner, name):
                return found
        return next(filter(None, (self.types.stray(owner, name) for owner in wildcards)), ())

    def unplaced(self, path: str, namespace: str, name: str, is_type: bool) -> Values:
        for owner in self._listed(path, static_import_key(name)):
            return external(f"{owner}.{name}")
        if not (is_type or name[:1].isupper()):
            return self.module(path, name)
        wildcards = self._listed(path, WILDCARDS)
        known = self.library.full_names.get(name, "")
        if known.rpartition(".")[0] in ("java.lang", *wildcards):
            return external(known)
        outside = [package for package in wildcards if not self.types.has_namespace(package)]
        if not outside:
            # It may be generated into the file's own package.
            return self.types.stray(namespace, name) or external(f"{namespace}.{name}".lstrip("."))
        # Of java.util, the library knows the types that matter.
        outside = [package for package in outside if package != "java.util"] or outside
        return external(f"{outside[0]}.{name}" if len(outside) == 1 else name)

    def static_imports(self, path: str, namespace: str, name: str) -> Values:
        found: Values = ()
        for owner in self._listed(path, static_import_key(name)):
            found += found_by(self.qualified(path, owner), Method.IMPORT)
        for owner in self._listed(path, STATIC_WILDCARDS):
            found += tuple(map(_imported, self.qualified(path, owner)))
        return found

    def outside_member(self, value: Value, name: str) -> Values:
        if name == "length" and value.name == "[]":
            return outside_object("int")
        return super().outside_member(value, name)

    def method_result(self, method: Value, arguments: Arguments) -> Values:
        result = super().method_result(method, arguments)
        if method.name == "java.util.stream.Stream.collect" and method.receiver:
            # A collector learns its element from the stream that it is passed to.
            return substitute(result, {"T": argument(method.receiver, 0)})
        return result

    def _listed(self, path: str, key: str) -> tuple[str, ...]:
        return self.declarations.names(path, key) or ()

    def _qualified(self, folder: str, dotted: str) -> Values:
        outer, _, last = dotted.rpartition(".")
        package, rest = self.project.remember(self._split, outer or last, otherwise=("", list[str]()))
        return self.within(self.module(f"{folder}/", package)[0], (*rest, last) if outer else ())

    def _split(self, dotted: str) -> tuple[str, list[str]]:
        """What is surely a package, from wherever it is seen, and the names after that."""
        package, *rest = dotted.split(".")
        while rest and not rest[0][:1].isupper() and package not in self.types.named(rest[0]):
            package += f".{rest.pop(0)}"
        return package, rest

    def _nested_in(self, path: str, owner: str, name: str) -> Values:
        classes = [class_ for class_ in self.qualified(path, owner) if class_.kind == Kind.CLASS]
        return found_by(self.hierarchy.nested_type(classes[0], name), Method.IMPORT) if classes else ()

    def _case(self, frame: Frame, operands: tuple[int, ...], text: str) -> Values:
        subject = self.conversions.typed(self.evaluate(frame, operands[0])[0])
        if subject.kind == Kind.INSTANCE:
            return self.member(subject, text)
        return self.rules[Op.NAME](frame, operands[1:], text)


def _imported(type_: Value) -> Value:
    return found_by((type_,), Method.IMPORT)[0] if type_.kind == Kind.CLASS else type_
