from tests.languages.edges import check_edges

STORES = """
    // file: stores.ts
    export class Db { query() {} }
    export class Cache { query() {} }
"""


def test_a_tag_picks_the_part_of_a_union(repo):
    check_edges(repo, STORES + """
    // file: a.ts
    import { Cache, Db } from "./stores"
    enum Kind { Near, Far }
    type ByText = { kind: "db"; store: Db } | { kind: "cache"; store: Cache }
    interface Near { kind: Kind.Near; store: Cache }
    interface Far { kind: Kind.Far; store: Db }
    function run(text: ByText, place: Near | Far) {
      if (text.kind === "db") text.store.query() // calls: stores.ts#Db.query
      else text.store.query() // calls: stores.ts#Cache.query
      switch (place.kind) {
        case Kind.Near: return place.store.query() // calls: stores.ts#Cache.query
        case Kind.Far: place.store.query() // calls: stores.ts#Db.query
      }
      switch (text.kind) {
        case "db":
        case "cache": text.store.query() // calls: stores.ts#Db.query, stores.ts#Cache.query
      }
      if (text.kind !== "cache") return
      text.store.query() // calls: stores.ts#Cache.query
    }
    """)  # fmt: skip


def test_a_property_that_may_change_is_no_tag(repo):
    check_edges(repo, """
    // file: a.ts
    class Door { state = "open"; lock() {} }
    class Gate { state = "shut"; lock() {} }
    function close(way: Door | Gate) {
      if (way.state === "open") way.lock() // calls: #Door.lock, #Gate.lock
    }
    """)  # fmt: skip


def test_values_keep_their_types_through_helpers_and_containers(repo):
    check_edges(repo, STORES + """
    // file: a.ts
    import { TestBed } from "@angular/core/testing"
    import { Cache, Db } from "./stores"
    const key = Symbol()
    interface Holder { [key]: Db }
    interface Type<T> { new (): T }
    declare function make<T>(type: new () => T): T
    declare function find<T>(type: Type<T>): T
    declare function assertDb(value: unknown): asserts value is Db
    async function run(db: Promise<Db>, cache: Cache, holder: Holder, other: unknown) {
      const [first, second] = await Promise.all([db, cache])
      first.query() // calls: stores.ts#Db.query
      second.query() // calls: stores.ts#Cache.query
      await using held = cache
      held.query() // calls: stores.ts#Cache.query
      make(Db).query() // calls: #make, stores.ts#Db.query
      find(Cache).query() // calls: #find, stores.ts#Cache.query
      TestBed.inject(Db).query() // calls: stores.ts#Db.query
      holder[key].query() // calls: stores.ts#Db.query
      other.query() // calls: nothing
      assertDb(other)
      other.query() // calls: stores.ts#Db.query
    }
    """)  # fmt: skip


def test_jsdoc_imports_types_and_typedefs(repo):
    check_edges(repo, STORES + """
    // file: types.js
    /**
     * @import { Db,
     *   Cache as Near } from "./stores.js"
     */
    /** @typedef {{ parts: Parts }} Context */
    /**
     * @typedef {Object} Parts
     * @property {Db} db
     * @property {Near} cache
     */
    module.exports = function () {}
    // file: a.js
    /** @import * as stores from "./stores.js" */
    /**
     * @param {import("./types").Context} context
     * @param {stores.Db} db
     */
    export function run(context, db) {
      context.parts.db.query() // calls: stores.ts#Db.query
      context.parts.cache.query() // calls: stores.ts#Cache.query
      db.query() // calls: stores.ts#Db.query
    }
    """)  # fmt: skip


def test_a_commonjs_module_calls_its_own_exports(repo):
    check_edges(repo, """
    // file: whole.js
    function added() {}
    module.exports = {
      first() {},
      second() { module.exports.first() }, // calls: #first
    }
    Object.assign(module.exports, { added })
    // file: parts.js
    exports.first = function () {}
    exports.second = () => exports.first() // calls: #first
    require("./whole").added() // calls: whole.js#added
    require("./whole").first() // calls: whole.js#first
    """)  # fmt: skip


def test_the_rest_of_a_tuple_has_places_of_its_own(repo):
    check_edges(
        repo,
        STORES
        + """
    // file: a.ts
    import { Cache, Db } from "./stores"
    function run(pair: [Db, Cache], led: [Db, ...Cache[]], ended: [...Db[], Cache], all: Db[]) {
      const [, ...rest] = pair
      rest[0].query() // calls: stores.ts#Cache.query
      const [, ...others] = all
      others[0].query() // calls: stores.ts#Db.query
      led[0].query() // calls: stores.ts#Db.query
      led[1].query() // calls: stores.ts#Cache.query
      ended[1].query() // calls: stores.ts#Db.query, stores.ts#Cache.query
    }
    """,
    )


def test_built_ins_keep_all_that_they_are_given(repo):
    check_edges(
        repo,
        STORES
        + """
    // file: a.js
    import { Cache, Db } from "./stores"
    const dbs = [new Db()], caches = [new Cache()]
    for (const each of dbs.concat(caches)) each.query() // calls: stores.ts#Db.query, stores.ts#Cache.query
    for (const key of dbs.keys()) key.query() // not calls: stores.ts#Db.query
    const merged = Object.assign({}, { size: 1 }, { store: new Cache() })
    merged.store.query() // calls: stores.ts#Cache.query
    const convert = (given) => Array.from(dbs, given)[0].query() // not calls: stores.ts#Db.query
    const rescued = await Promise.resolve(dbs[0]).catch(() => caches[0])
    rescued.query() // calls: stores.ts#Db.query, stores.ts#Cache.query
    const either = await Promise.resolve().then(() => dbs[0], () => caches[0])
    either.query() // calls: stores.ts#Db.query, stores.ts#Cache.query
    """,
    )


def test_exclude_takes_its_part_out_of_a_union(repo):
    check_edges(
        repo,
        STORES
        + """
    // file: a.ts
    import { Cache, Db } from "./stores"
    function run(store: Exclude<Db | Cache, Db>) {
      store.query() // calls: stores.ts#Cache.query
    }
    """,
    )


def test_an_assignment_ends_what_a_test_has_shown(repo):
    check_edges(
        repo,
        STORES
        + """
    // file: a.ts
    import { Cache, Db } from "./stores"
    function run(store: Db | Cache, holder: { store: Db | Cache }, other: Db | Cache, on: boolean) {
      if (store instanceof Db) {
        if (on) { store = other } else store.query() // calls: stores.ts#Db.query
        store.query() // calls: stores.ts#Db.query, stores.ts#Cache.query
      }
      if (store instanceof Db) {
        if (on) { store = other; return }
        store.query() // calls: stores.ts#Db.query
      }
      if (store instanceof Db) {
        for (;;) if (on) { store = other; break }
        store.query() // calls: stores.ts#Db.query, stores.ts#Cache.query
      }
      if (holder.store instanceof Db) {
        holder.store = other
        holder.store.query() // calls: stores.ts#Db.query, stores.ts#Cache.query
      }
    }
    """,
    )


def test_a_parameter_of_no_written_type_may_be_given_another(repo):
    check_edges(
        repo,
        STORES
        + """
    // file: a.js
    import { Cache, Db } from "./stores"
    function run(store) {
      store = new Cache()
      store.query() // calls: stores.ts#Cache.query
    }
    [new Db()].forEach((store) => {
      store = new Cache()
      store.query() // calls: stores.ts#Db.query, stores.ts#Cache.query
    })
    """,
    )
