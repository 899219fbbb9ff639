from tests.languages.edges import check_edges


def test_a_receiver_has_its_declared_type(repo):
    check_edges(repo, """
        // file: A.cs
        class Cart { public Cart Next { get; set; } public int Total() => 0; public Bag this[int n] => null; }
        class Bag { public int Total() => 0; }
        record Pair(Cart Left, Bag Right);
        class A(Cart cart) {
            Bag Cart { get; }
            bool Find(out Bag bag) => true;
            async Task<Cart> Load() => null;
            async Task F(object any, Pair pair, (Cart first, Bag second) both) {
                cart.Next?.Next!.Total(); // calls: #Cart.Total; references: #Cart.Next
                Cart.Total(); // calls: #Bag.Total
                cart[0].Total(); // calls: #Bag.Total; references: #Cart.this[]
                (any as Bag).Total(); // calls: #Bag.Total
                if (any is Cart { Next: var next }) next.Total(); // calls: #Cart.Total
                if (Find(out var found)) found.Total(); // calls: #A.Find, #Bag.Total
                (await Load().ConfigureAwait(false)).Total(); // calls: #A.Load, #Cart.Total
                var (left, right) = pair;
                right.Total(); // calls: #Bag.Total
                both.first.Total(); // calls: #Cart.Total
                Bag made = new(); // calls: #Bag
                Local().Total(); // calls: #A.F.Local, #Bag.Total
                Bag Local() => made;
            }
            void G(dynamic late) {
                late.Total(); // calls: nothing; unknown: Total
            }
        }
    """)  # fmt: skip


def test_type_arguments_pass_through_collections_linq_and_delegates(repo):
    check_edges(repo, """
        // file: A.cs
        class Item { public Price Price() => null; }
        class Price { public int Cents() => 0; }
        class Box { public void Get() {} }
        class Box<T> { public T Get() => default; }
        delegate Price Pricer(Item item);
        class A {
            T Make<T>() => default;
            void Handle(Item item) {}
            void F(List<Item> list, Dictionary<string, Price> map, Box<Item> box, Func<Item> make) {
                list[0].Price(); // calls: #Item.Price
                list.Select(item => item.Price()).First().Cents(); // calls: #Item.Price, #Price.Cents
                foreach (var (key, value) in map) value.Cents(); // calls: #Price.Cents
                if (map.TryGetValue("a", out var price)) price.Cents(); // calls: #Price.Cents
                var all = from item in list select item.Price(); // calls: #Item.Price
                box.Get().Price(); // calls: #Box`1.Get, #Item.Price
                Make<Price>().Cents(); // calls: #A.Make, #Price.Cents
                make().Price(); // calls: #Item.Price
                Pricer pricer = item => item.Price(); // calls: #Item.Price
                list.ForEach(Handle); // references: #A.Handle
            }
        }
    """)  # fmt: skip


def test_the_arguments_choose_among_overloads(repo):
    check_edges(repo, """
        // file: A.cs
        class Text { public void Use() {} }
        class Count { public void Use() {} }
        class Base { public void Put(string s) {} public void Take(int n) {} void Hidden(int n) {} }
        class A : Base {
            void Put(int n, bool force = false) {}
            void Take(long n) {}
            Text Of(string s) => null;
            Count Of(params int[] all) => null;
            Text Named(int width) => null;
            Count Named(long height) => null;
            void F() {
                Put($"a{1}"); // calls: #Base.Put
                Put(1); // calls: #A.Put
                Put(force: true, n: 1); // calls: #A.Put
                Take(1); // calls: #A.Take
                Of("a").Use(); // calls: #A.Of, #Text.Use
                Of(1, 2).Use(); // calls: #A.Of, #Count.Use
                Named(height: 1).Use(); // calls: #A.Named, #Count.Use
                this.Hidden(1); // calls: #More.Hidden
            }
        }
        static class More { public static void Hidden(this Base it, int n) {} }
    """)  # fmt: skip


def test_an_extension_method_needs_its_namespace_and_yields_to_a_real_one(repo):
    check_edges(repo, """
        // file: Cart.cs
        namespace Shop;
        public interface IPriced {}
        public class Cart : IPriced { public void Clear() {} }
        // file: Used.cs
        namespace Shop.Used;
        public static class Ext {
            public static T Tax<T>(this T priced) where T : IPriced => priced;
            public static void Clear(this Cart cart) {}
            public static void Clear(this Cart cart, int count) {}
            public static string Slug(this string text) => text;
            extension(Cart cart) { public void Ship() {} }
        }
        // file: Unused.cs
        namespace Shop.Unused;
        public static class Ext { public static void Tax(this Cart cart) {} }
        // file: A.cs
        using Shop.Used; // imports: Used.cs
        namespace Shop;
        class A {
            void F(Cart cart) {
                cart.Tax().Clear(); // calls: Used.cs#Ext.Tax, Cart.cs#Cart.Clear
                cart.Clear(2); // calls: Used.cs#Ext.Clear
                "a".Trim().Slug(); // calls: Used.cs#Ext.Slug
                Ext.Slug("a"); // calls: Used.cs#Ext.Slug
                cart.Ship(); // calls: Used.cs#Ext.Ship
            }
        }
    """)  # fmt: skip


def test_the_parts_of_a_partial_class_share_members_and_bases(repo):
    check_edges(repo, """
        // file: app/App.csproj
        <Project />
        // file: app/Form.Layout.cs
        partial class Form : Base {
            private void Draw() { Save(); } // calls: app/Form.cs#Form.Save
        }
        class Base { protected virtual void Close() {} }
        // file: app/Form.cs
        partial class Form {
            void Save() { Draw(); } // calls: app/Form.Layout.cs#Form.Draw
            protected override void Close() {} // overrides: app/Form.Layout.cs#Base.Close
            object Copy() => new Form(); // calls: #Form
        }
        // file: other/Other.csproj
        <Project />
        // file: other/Form.cs
        partial class Form {
            void Show() { Draw(); } // calls: nothing; unknown: Draw
        }
    """)  # fmt: skip


def test_only_override_overrides_a_class_and_any_match_implements_an_interface(repo):
    check_edges(repo, """
        // file: A.cs
        interface ISink<T> { void Take(T value); int Size { get; } void Flush(); }
        class Base { public Base(int n) {} public virtual void Open() {} public virtual void Close() {} }
        class A : Base, ISink<string> { // inherits: #Base, #ISink
            A() : base(1) {} // calls: #Base
            public override void Open() => base.Open(); // overrides: #Base.Open; calls: #Base.Open
            public new void Close() {} // overrides: nothing
            public void Take(string value) {} // overrides: #ISink.Take
            public int Size => 0; // overrides: #ISink.Size
            void ISink<string>.Flush() {} // overrides: #ISink.Flush
        }
    """)  # fmt: skip


def test_top_level_statements_attributes_and_initialisers(repo):
    check_edges(repo, """
        // file: Program.cs
        var cart = new Cart { Size = 1 }; // calls: #Cart; references: #Cart, #Cart.Size
        Run(cart); // calls: #Run
        static void Run(Cart cart) => cart.Pay(); // calls: #Cart.Pay
        class AuditAttribute : System.Attribute {}
        class Cart {
            public int Size { get; init; }
            [Audit] // references: #AuditAttribute
            public void Pay() => System.Console.WriteLine(nameof(Size)); // references: #Cart.Size
        }
    """)  # fmt: skip


def test_this_is_an_argument_and_a_value(repo):
    check_edges(repo, """
        // file: A.cs
        class A {
            static void Take(A a, int n) {}
            void Run() {}
            void F() {
                Take(this, 1); // calls: #A.Take
                var self = this;
                self.Run(); // calls: #A.Run
            }
        }
    """)  # fmt: skip


def test_a_parameter_may_have_a_type_for_each_build(repo):
    check_edges(repo, """
        // file: A.cs
        class A {
            void Find(
        #if SPAN
                System.ReadOnlySpan<char> name,
        #else
                string name,
        #endif
                int depth) {}
            void F() => Find("a", 1); // calls: #A.Find
        }
    """)  # fmt: skip


def test_text_and_numbers_meet_the_usual_constraints(repo):
    check_edges(repo, """
        // file: A.cs
        using System;
        class Rule<T> {}
        static class Rules {
            public static void Above<T>(this Rule<T> rule, T least) where T : IComparable<T> {}
            static void F(Rule<string> text, Rule<int> number) {
                text.Above("a"); // calls: #Rules.Above
                number.Above(1); // calls: #Rules.Above
            }
        }
    """)  # fmt: skip


def test_a_generic_interface_and_its_plain_twin_keep_their_own_methods(repo):
    check_edges(repo, """
        // file: A.cs
        class Context {}
        interface ICheck<T> : ICheck { void Run(T value); }
        interface ICheck { void Run(Context context); }
        class A { void F<T>(ICheck<T> check) => check.Run(new Context()); } // calls: #Context, #ICheck`0.Run
    """)  # fmt: skip


def test_an_argument_may_convert_and_an_outside_receiver_may_have_its_own_method(repo):
    built = check_edges(repo, """
        // file: A.cs
        using System; using System.Data; using Acme;
        class Cron : IOutside { public void Next(DateTimeOffset after) {} }
        static class Readers { public static void Column(this IDataReader reader) {} }
        class Use {
            void Convert(Cron cron) => cron.Next(new DateTime(1)); // calls: #Cron.Next
            void Sure(IDataReader reader) => reader.Column();
            void Unsure(OutsideReader reader) => reader.Column();
        }
    """)  # fmt: skip
    sure, unsure = (
        built.confidence("calls", f"A.cs#Use.{m}", "A.cs#Readers.Column") for m in ("Sure", "Unsure")
    )
    assert sure > unsure > 0.5


def test_alternatives_have_the_type_that_they_share(repo):
    check_edges(
        repo,
        """
        // file: Use.cs
        class Shape { public virtual void Draw() {} }
        class Dot : Shape { public override void Draw() {} }
        class Use {
            void F(bool on, Dot dot, Shape shape) {
                (on ? dot : shape).Draw(); // calls: #Shape.Draw
                (dot ?? shape).Draw(); // calls: #Shape.Draw
                (dot ?? throw null).Draw(); // calls: #Dot.Draw
                foreach (var each in new[] { dot, dot, dot, shape }) each.Draw(); // calls: #Shape.Draw
        #if DEBUG
                dot.Draw(); // calls: #Dot.Draw
        #endif
            }
        }
    """,
    )


def test_a_member_hides_a_parameter_of_the_primary_constructor(repo):
    check_edges(repo, """
        // file: Use.cs
        class Dot { public void Draw() {} public Box Boxed() => null; }
        class Box { public void Draw() {} }
        class Use(Dot shape, Dot Outline, Dot other) {
            readonly Box shape = shape.Boxed(); // calls: #Dot.Boxed
            Box Outline => null;
            void F() {
                shape.Draw(); // calls: #Box.Draw; references: #Use.shape
                Outline.Draw(); // calls: #Box.Draw
                other.Draw(); // calls: #Dot.Draw
            }
            void G(Dot shape) => shape.Draw(); // calls: #Dot.Draw
        }
    """)  # fmt: skip
