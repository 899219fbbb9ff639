from groundplan.extractors.languages.go.satisfaction import MAX_FILES_COMPARED
from tests.languages.edges import Built, check_edges

PORTS = """
// file: go.mod
module m
// file: port/port.go
package port
import "io"
type Item struct{}
type Store interface {
    Get(id string) (*Item, error)
    io.Closer
}
type Sealed interface{ seal() }
type Source[T any] interface{ Next() T }
// file: impl/impl.go
package impl
import p "m/port"
"""


def test_a_type_must_have_every_method_with_identical_types(repo):
    check_edges(repo, PORTS + """
type Item struct{}
type Alias = p.Item
type Good struct{}
func (*Good) Get(key string) (found *Alias, err error) { return }  // overrides: port/port.go#Store.Get
type Partial struct{}
func (Partial) Get(string) (*p.Item, error) { return nil, nil }  // overrides: nothing
type Namesake struct{ Good }
func (Namesake) Get(string) (*Item, error) { return nil, nil }  // overrides: nothing
type ByValue struct{ Good }
func (ByValue) Get(string) (p.Item, error) { panic(1) }  // overrides: nothing
func (Good) seal() {}  // overrides: nothing
func (Good) Next() int { return 0 }  // overrides: port/port.go#Source.Next
// file: impl/close.go
package impl
func (*Good) Close() error { return nil }
""")  # fmt: skip


def test_a_promoted_method_answers_for_the_interface_that_only_the_outer_type_satisfies(repo):
    built = check_edges(repo, PORTS + """
type Whole struct{ base }  // overrides: port/port.go#Store.Get
func (Whole) Close() error { return nil }
// file: impl/base.go
package impl
type base struct{}
// file: impl/get.go
package impl
import "m/port"
func (base) Get(string) (*port.Item, error) { return nil, nil }
""")  # fmt: skip
    assert built.targets("overrides", "impl/get.go#base.Get") == {"port/port.go#Store.Get"}


def test_a_method_name_that_many_interfaces_share_finds_the_right_one(repo):
    files = {
        f"p{n}/a.go": f"package p{n}\ntype K{n} int\ntype I interface{{ Get(*K{n}) string }}\n"
        for n in range(MAX_FILES_COMPARED + 1)
    }
    own = 'package m\nimport "m/p3"\ntype T int\nfunc (T) Get(k *p3.K3) string { return "t" }\n'
    built = Built(repo, files | {"go.mod": "module m\n", "a.go": own})
    assert built.targets("overrides", "a.go#T.Get") == {"p3/a.go#I.Get"}


def test_an_embedded_default_supplies_the_unexported_method_of_a_sealed_interface(repo):
    check_edges(repo, PORTS + """
type server struct{ p.Unimplemented }
func (s *server) Serve(each func(int) bool, rest ...any) {}  // overrides: port/rpc.go#Server.Serve
type bare struct{}
func (bare) Serve(func(int) bool, ...any) {}  // overrides: nothing
// file: port/rpc.go
package port
type Server interface {
    Serve(func(n int) bool, ...interface{})
    mustEmbed()
}
type Unimplemented struct{}
func (Unimplemented) mustEmbed() {}
""")  # fmt: skip


def test_embedded_types_override_nothing_of_each_other(repo):
    check_edges(repo, PORTS + """
type A struct{}
func (A) Name() {}
type B struct{}
func (B) Name() {}
type Both struct{ A; B }  // overrides: nothing
func (Both) Name() {}  // overrides: nothing
""")  # fmt: skip


def test_an_alias_among_many_interfaces_is_followed_or_admitted(repo):
    files = {
        f"p{n}/a.go": f"package p{n}\ntype K{n} int\ntype I interface{{ Get(K{n}) }}\n"
        for n in range(MAX_FILES_COMPARED + 1)
    }
    own = 'package m\nimport "m/p3"\ntype Key = p3.K3\ntype T int\nfunc (T) Get(Key) {}\n'
    own += "type J interface{ Get(Key) }\n"
    built = Built(repo, files | {"go.mod": "module m\n", "a.go": own})
    assert built.targets("overrides", "a.go#T.Get") == {"p3/a.go#I.Get", "a.go#J.Get"}
    assert [(path, gap.name, gap.line) for path, gap in built.gaps] == [("a.go", "Get", 6)]


def test_signatures_are_compared_to_any_depth(repo):
    deep = "[]" * 60
    doubled = "\n".join(f"type A{n + 1} = map[*A{n}]A{n}" for n in range(35))
    nested = "func(a, b " * 25 + "int" + ")" * 25
    check_edges(repo, f"""// file: a.go
package m
type A0 = int
{doubled}
type Loop = []Loop
type I interface{{ Get({deep}int, A35, {nested}, Loop) }}
type Same int
func (Same) Get({deep}A0, map[*A34]A34, {nested}, Loop) {{}} // overrides: #I.Get
type Other int
func (Other) Get({deep}string, A35, {nested}, Loop) {{}} // overrides: nothing
""")  # fmt: skip


def test_a_member_past_the_last_embedded_type_that_is_read_is_an_unknown(repo):
    chain = "\n".join(f"type T{n + 1} struct{{ T{n} }}" for n in range(201))
    check_edges(repo, f"""// file: a.go
package m
import "bytes"
type T0 struct{{}}
func (T0) Goal() {{}}
{chain}
type Top struct{{ bytes.Buffer; T201 }}
func f(top Top) {{ top.Goal() }} // unknown: Goal
""")  # fmt: skip


def test_lengths_and_directions_are_part_of_a_signature(repo):
    check_edges(repo, """// file: a.go
package m
const size = 32
type I interface{ Sum(<-chan int) [32]byte }
type A int
func (A) Sum(<-chan int) [32]byte { panic(0) } // overrides: #I.Sum
type B int
func (B) Sum(<-chan int) [size]byte { panic(0) } // overrides: #I.Sum
type C int
func (C) Sum(<-chan int) [20]byte { panic(0) } // overrides: nothing
type D int
func (D) Sum(chan<- int) [32]byte { panic(0) } // overrides: nothing
type E int
func (E) Sum(chan int) [32]byte { panic(0) } // overrides: nothing
""")  # fmt: skip
