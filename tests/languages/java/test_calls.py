from tests.languages.edges import check_edges


def test_a_receiver_has_its_declared_type(repo):
    check_edges(repo, """
        // file: p/Cart.java
        package p;
        public class Cart implements AutoCloseable {
            public Cart next;
            public int total() { return 0; }
            public void close() {}
        }
        // file: p/Bag.java
        package p;
        class Bag { int total() { return 0; } }
        // file: p/Use.java
        package p;
        class Use {
            Cart cart;
            void f(Bag bag, Object any, Cart[] carts, Bag... bags) {
                cart.total(); // calls: p/Cart.java#Cart.total
                bag.total(); // calls: p/Bag.java#Bag.total
                cart.next.next.total(); // calls: p/Cart.java#Cart.total
                carts[0].total(); // calls: p/Cart.java#Cart.total
                for (var each : bags) each.total(); // calls: p/Bag.java#Bag.total
                ((Bag) any).total(); // calls: p/Bag.java#Bag.total
                if (any instanceof Cart c) c.total(); // calls: p/Cart.java#Cart.total
                { Bag cart = bag; cart.total(); } // calls: p/Bag.java#Bag.total
                cart.total(); // calls: p/Cart.java#Cart.total
                try (var open = cart) { open.total(); } // calls: p/Cart.java#Cart.total
                switch (any) { case Bag b -> b.total(); default -> {} } // calls: p/Bag.java#Bag.total
                any.toString(); // calls: nothing; unknown: nothing
            }
            void g(Object cart) {
                if (cart == null) { if (cart instanceof Bag b) {} }
                this.cart.total(); // calls: p/Cart.java#Cart.total
            }
            void h(Object any) {
                if (any instanceof Bag cart) { cart.total(); } // calls: p/Bag.java#Bag.total
                cart.total(); // calls: p/Cart.java#Cart.total
                if (!(any instanceof Bag cart)) return;
                cart.total(); // calls: p/Bag.java#Bag.total
            }
        }
    """)  # fmt: skip


def test_type_arguments_pass_through_collections_streams_and_lambdas(repo):
    check_edges(repo, """
        // file: A.java
        import java.util.*;
        import java.util.function.*;
        import java.util.stream.*;
        class Item { Price price() { return null; } }
        class Price { int cents() { return 0; } }
        class Box<T> { T get() { return null; } <R> Box<R> map(Function<T, R> f) { return null; } }
        class Items extends Box<Item> {}
        class A {
            <T extends Item> void f(List<Item> list, Map<String, Price> map, Items box, T bound) {
                list.get(0).price(); // calls: #Item.price
                map.forEach((key, value) -> value.cents()); // calls: #Price.cents
                for (var e : map.entrySet()) e.getValue().cents(); // calls: #Price.cents
                var prices = list.stream().map(Item::price); // references: #Item, #Item.price
                prices.findFirst().get().cents(); // calls: #Price.cents
                prices.collect(Collectors.toList()).get(0).cents(); // calls: #Price.cents
                var mapped = box.map(item -> item.price()); // calls: #Box.map, #Item.price
                mapped.get().cents(); // calls: #Box.get, #Price.cents
                bound.price(); // calls: #Item.price
                Supplier<Item> make = Item::new; // references: #Item
                make.get().price(); // calls: #Item.price
            }
        }
    """)  # fmt: skip


def test_the_arguments_choose_among_overloads(repo):
    check_edges(repo, """
        // file: A.java
        class Text { void use() {} }
        class Count { void use() {} }
        class Base {
            void put(String s) {}
            void log(Object... all) {}
        }
        class A extends Base {
            void put(int n) {}
            void log(String one) {}
            Text of(String s) { return null; }
            Count of(long n) { return null; }
            Text run(Runnable r) { return null; }
            Count run(java.util.function.Consumer<Text> c) { return null; }
            void f(Integer boxed) {
                put("a" + 1); // calls: #Base.put
                put('c'); // calls: #A.put
                put(boxed); // calls: #A.put
                put(null); // calls: #Base.put
                log("a"); // calls: #A.log
                log("a", 1); // calls: #Base.log
                of("a").use(); // calls: #A.of, #Text.use
                of(1 + 2).use(); // calls: #A.of, #Count.use
                run(() -> {}).use(); // calls: #A.run, #Text.use
                run(text -> {}).use(); // calls: #A.run, #Count.use
            }
        }
    """)  # fmt: skip


def test_an_overload_that_cannot_be_told_is_not_stated_as_sure(repo):
    built = check_edges(repo, """
        // file: A.java
        class Base { void put(String s) {} }
        class A extends Base { // inherits: #Base
            void put(int n) {}
            void f() { put(org.lib.Outside.value()); }
        }
    """)  # fmt: skip
    assert built.targets("calls", "A.java#A.f")
    assert not built.targets("calls", "A.java#A.f", at_least=0.8)


def test_overriding_goes_by_signature(repo):
    check_edges(repo, """
        // file: A.java
        interface Sink<T> { void take(T value); default void flush() {} }
        class Base {
            void size(int n) {}
            private void hidden() {}
            static void make() {}
            public void take(String value) {}
        }
        class A extends Base implements Sink<String> { // inherits: #Base, #Sink; overrides: #Sink.take
            void size(long n) {} // overrides: nothing
            void hidden() {} // overrides: nothing
            static void make() {} // overrides: nothing
            public void flush() { // overrides: #Sink.flush
                Sink.super.flush(); // calls: #Sink.flush
                super.size(1); // calls: #Base.size
                new Sink<Base>() {
                    public void take(Base value) { // overrides: #Sink.take
                        flush(); // calls: #Sink.flush
                        A.this.flush(); // calls: #A.flush
                    }
                };
            }
        }
    """)  # fmt: skip


def test_constructors_enums_and_records(repo):
    check_edges(repo, """
        // file: A.java
        class Base { Base(int n) {} void run() {} }
        enum Level { LOW, HIGH { int rank() { return 1; } }; int rank() { return 0; } }
        record Pair(Base left, Level right) {}
        class A extends Base {
            A() { super(1); } // calls: #Base
            void f(Pair pair, Object any) {
                new A(); // calls: #A; references: #A, #A.A, #Base.Base
                pair.left().run(); // calls: #Base.run, #Pair.left
                Level.valueOf("LOW").rank(); // calls: #Level.rank
                switch (pair.right()) {
                    case LOW: break; // references: #Level.LOW
                }
                if (any instanceof Pair(var left, var right)) right.rank(); // calls: #Level.rank
                class Local { void go() {} }
                new Local().go(); // calls: #A.f.Local, #A.f.Local.go
            }
        }
    """)  # fmt: skip


def test_a_lombok_accessor_leads_to_its_field(repo):
    check_edges(repo, """
        // file: A.java
        import lombok.*;
        class Price { int cents() { return 0; } }
        @Data @Builder class Item { Price price; boolean sold; }
        class A {
            void f(Item item) {
                item.getPrice().cents(); // calls: #Price.cents; references: #Item.price
                item.isSold(); // references: #Item.sold
                Item.builder().sold(true).build().getPrice().cents(); // calls: #Price.cents
            }
        }
    """)  # fmt: skip


def test_an_outside_method_is_not_taken_for_one_of_the_same_name(repo):
    check_edges(repo, """
        // file: A.java
        import org.lib.Client;
        class Mine { void send() {} }
        class A extends Client {
            void f(Client client) {
                client.send(); // calls: nothing; unknown: nothing
                send(); // calls: nothing
                client.open().send(); // calls: nothing; unknown: send
            }
        }
    """)  # fmt: skip


def test_a_compact_source_file_needs_no_class(repo):
    check_edges(repo, """
        // file: Main.java
        void main() {
            greet().wave(); // calls: #greet, #Hand.wave
        }
        Hand greet() { return null; }
        class Hand { void wave() {} }
    """)  # fmt: skip


def test_receivers_come_through_wildcards_parentheses_and_common_libraries(repo):
    check_edges(repo, """
        // file: Use.java
        import static org.mockito.BDDMockito.then;
        import java.util.List;
        import reactor.core.publisher.Mono;
        class Item { void go() {} Item self() { return this; } }
        class Other { void go() {} void end() {} }
        class Builder<B extends Builder<B>> { B name() { return null; } void end() {} }
        class Use {
            void run(Builder<?> builder, List<Item> items, Item mock, Mono<Item> mono) {
                builder.name().end(); // calls: #Builder.name, #Builder.end
                items.forEach((item -> item.go())); // calls: #Item.go
                then(mock).should().go(); // calls: #Item.go
                mono.map(item -> item.self()).subscribe(item -> item.go()); // calls: #Item.self, #Item.go
            }
        }
    """)  # fmt: skip


def test_alternatives_have_the_type_that_they_share(repo):
    check_edges(
        repo,
        """
        // file: Use.java
        import java.util.*;
        interface Shape { void draw(); }
        class Dot implements Shape { public void draw() {} }
        class Box implements Shape { public void draw() {} }
        class Fault extends Exception { void log() {} }
        class Late extends Fault { void log() {} }
        class Lost extends Fault { void log() {} }
        class Use {
            <T> T pick(T first, T second) { return first; }
            void f(boolean on, int n, Dot dot, Box box, Shape shape) {
                (on ? dot : box).draw(); // calls: #Shape.draw
                (on ? dot : shape).draw(); // calls: #Shape.draw
                (on ? null : dot).draw(); // calls: #Dot.draw
                (on ? dot : new Dot()).draw(); // calls: #Dot.draw, #Dot
                var last = switch (n) { case 1 -> dot; case 2 -> dot; case 3 -> dot; default -> box; };
                last.draw(); // calls: #Shape.draw
                List.of(dot, box).forEach(each -> each.draw()); // calls: #Shape.draw
                var picked = pick(dot, box);
                picked.draw(); // calls: #Shape.draw
                try {} catch (Late | Lost fault) { fault.log(); } // calls: #Fault.log
            }
        }
    """,
    )


def test_each_argument_of_one_type_has_its_say(repo):
    check_edges(repo, """
        // file: Use.java
        import java.util.*;
        import java.util.stream.Stream;
        interface Shape { void draw(); }
        class Dot implements Shape { public void draw() {} }
        class Box implements Shape { public void draw() {} }
        class Use {
            void f(Dot dot, Box box, List<Dot> dots, List<Box> boxes) {
                Stream.concat(dots.stream(), boxes.stream()).forEach(s -> s.draw()); // calls: #Shape.draw
                Stream.concat(dots.stream(), dots.stream()).forEach(s -> s.draw()); // calls: #Dot.draw
                Map.of("a", dot, "b", dot, "c", box).get("a").draw(); // calls: #Shape.draw
                Map.of("a", dot).get("a").draw(); // calls: #Dot.draw
                Objects.requireNonNullElse(dot, box).draw(); // calls: #Shape.draw
            }
        }
    """)  # fmt: skip


def test_a_variable_is_not_seen_where_a_field_is_meant(repo):
    check_edges(repo, """
        // file: Use.java
        class Dot { void draw() {} }
        class Box { void draw() {} }
        class Use {
            Box shape;
            void tested(Object o) {
                if (o instanceof Dot shape) shape.draw(); // calls: #Dot.draw
                else shape.draw(); // calls: #Box.draw
                shape.draw(); // calls: #Box.draw
                if (o == null) return; else if (!(o instanceof Dot shape)) return;
                else shape.draw(); // calls: #Dot.draw
            }
            void captured(Dot own, Dot other) {
                new Object() {
                    void first() { own.draw(); } // calls: #Box.draw
                    void second() { other.draw(); } // calls: #Dot.draw
                    Box own;
                };
                own.draw(); // calls: #Dot.draw
            }
        }
    """)  # fmt: skip


def test_a_type_named_like_a_bound_is_not_that_bound(repo):
    check_edges(repo, """
        // file: Use.java
        class JsonObject {}
        class Base<T> { void put(T item) {} }
        class Wider<T> extends Base<T> { void put(JsonObject item) {} } // overrides: nothing
        class Raw extends Base { void put(Object item) {} } // overrides: #Base.put
    """)  # fmt: skip
