"""What is known of the JDK's types, and of a few libraries that hand back what they were given."""

from functools import cache

from groundplan.extractors.languages.nominal.conversions import BuiltIns
from groundplan.extractors.languages.nominal.library import Library

_NUMBERS = ["byte", "short", "int", "long", "float", "double"]
BUILT_INS = BuiltIns(
    root="java.lang.Object",
    string="java.lang.String",
    widenings={name: _NUMBERS[place + 1 :] for place, name in enumerate(_NUMBERS)}
    | {"char": _NUMBERS[2:], "boolean": []},
    boxes={name: f"java.lang.{name.capitalize()}" for name in (*_NUMBERS, "boolean")}
    | {"int": "java.lang.Integer", "char": "java.lang.Character"},
)

COMMON_MEMBERS = frozenset(
    """
    accept add addAll append apply build call charAt clear close collect compare compareTo contains
    containsKey equals error filter flush forEach format get getClass getKey getMessage getName getValue
    hasNext hashCode indexOf info isEmpty iterator length map name next of put read remove run set size
    start stream test toString value values write
    """.split()
)

_MAP_OF = "\n".join(f"    of ({'A, B, ' * count}A, B) -> Map<A,B>" for count in range(10))
_TEXT = f"""
-
  _
    checkNotNull verifyNotNull (R, _[]...) -> R
    assertThrows assertThrowsExactly expectThrows assertInstanceOf (Class<R>, _[]...) -> R
    getBean getAnnotation getSystemService (Class<R>) -> R
    getBean readValue fromJson treeToValue convertValue (_, Class<R>) -> R
    getForObject (_, Class<R>, _[]...) -> R
    postForObject (_, _, Class<R>, _[]...) -> R
  []<E> : Cloneable, Serializable
    clone () -> E[]
java.io
  Serializable|Closeable|Flushable|File|IOException|UncheckedIOException
  InputStream|OutputStream|Reader : Closeable
    read write close
  Writer : Appendable, Closeable
    write flush close
  StringWriter|PrintWriter|BufferedWriter|OutputStreamWriter|FileWriter : Writer
  StringReader|BufferedReader|InputStreamReader|FileReader : Reader
  ByteArrayInputStream|FileInputStream|BufferedInputStream : InputStream
  ByteArrayOutputStream|FileOutputStream|BufferedOutputStream : OutputStream
java.lang
  Object
    toString () -> String
    equals (_) -> boolean
    hashCode () -> int
    getClass () -> Class<_>
    notify notifyAll wait finalize clone
  Cloneable|AutoCloseable|Void|Math|System|Override|Deprecated|SuppressWarnings|FunctionalInterface
  SafeVarargs|ClassLoader|Runtime|Process|ProcessBuilder|StackTraceElement|Record|Module|Package|StrictMath
  Appendable
    append
  Runnable
    *run ()
  Thread : Runnable
    start join interrupt
  Comparable<T>
    *compareTo (T) -> int
  CharSequence
    length -> int
    charAt -> char
    toString -> String
  String : CharSequence, Comparable<String>, Serializable
    substring trim strip toLowerCase toUpperCase replace replaceAll replaceFirst concat format -> String
    valueOf join repeat formatted intern -> String
    indexOf lastIndexOf codePointAt -> int
    isEmpty isBlank contains startsWith endsWith equals equalsIgnoreCase matches -> boolean
    split -> String[]
    toCharArray -> char[]
    getBytes -> byte[]
  StringBuilder|StringBuffer : CharSequence, Appendable, Serializable
    append insert -> StringBuilder
  Number : Serializable
    intValue -> int
    longValue -> long
    doubleValue -> double
  Integer : Number, Comparable<Integer>
    parseInt -> int
    valueOf -> Integer
  Long : Number, Comparable<Long>
    parseLong -> long
    valueOf -> Long
  Byte|Short|Float|Double : Number, Comparable<_>
  Boolean|Character : Comparable<_>, Serializable
  Enum<E> : Comparable<E>, Serializable
    name toString -> String
    ordinal -> int
    valueOf (Class<R>, _) -> R
  Throwable : Serializable
    getMessage getLocalizedMessage -> String
    getCause initCause -> Throwable
    printStackTrace addSuppressed getStackTrace
  Exception|Error|AssertionError|InterruptedException|CloneNotSupportedException : Throwable
  ClassNotFoundException|NoSuchMethodException|NoSuchFieldException|IllegalAccessException : Exception
  RuntimeException|ReflectiveOperationException|InstantiationException : Exception
  IllegalArgumentException|IllegalStateException|NullPointerException|ClassCastException : RuntimeException
  UnsupportedOperationException|IndexOutOfBoundsException|NumberFormatException : RuntimeException
  ArithmeticException|SecurityException|ArrayIndexOutOfBoundsException : RuntimeException
  Class<T> : Type
    cast newInstance -> T
    getName getSimpleName getCanonicalName -> String
    getEnumConstants -> T[]
    getConstructor getDeclaredConstructor -> Constructor<T>
  Iterable<T>
    iterator () -> Iterator<T>
    forEach (Fn<T,_>)
  ThreadLocal<T>
    get -> T
    withInitial (Fn<R>) -> ThreadLocal<R>
java.lang.reflect
  Type
  Constructor<T>
    newInstance -> T
java.lang.ref
  Reference|WeakReference|SoftReference<T>
    get -> T
java.util.function
  Function<T,R>
    *apply (T) -> R
  BiFunction<T,U,R>
    *apply (T, U) -> R
  UnaryOperator<T> : Function<T,T>
  BinaryOperator<T> : BiFunction<T,T,T>
  Supplier<T>
    *get () -> T
  Consumer<T>
    *accept (T)
    andThen (Fn<T,_>) -> Consumer<T>
  BiConsumer<T,U>
    *accept (T, U)
  Predicate<T>
    *test (T) -> boolean
    and or (Fn<T,_>) -> Predicate<T>
    negate -> Predicate<T>
  BiPredicate<T,U>
    *test (T, U) -> boolean
  IntFunction|LongFunction<R>
    *apply (_) -> R
  ToIntFunction|ToLongFunction|ToDoubleFunction<T>
    *applyAsInt applyAsLong applyAsDouble (T)
java.util
  Iterator<E>
    next -> E
    hasNext -> boolean
    remove
    forEachRemaining (Fn<E,_>)
  ListIterator<E> : Iterator<E>
    previous -> E
  Enumeration<E>
    nextElement -> E
  Comparator<T>
    *compare (T, T) -> int
    comparing comparingInt comparingLong comparingDouble (Fn<R,_>) -> Comparator<R>
    thenComparing thenComparingInt thenComparingLong (Fn<T,_>) -> Comparator<T>
    reversed -> Comparator<T>
  Collection<E> : Iterable<E>
    stream parallelStream () -> Stream<E>
    removeIf (Fn<E,_>) -> boolean
    size () -> int
    isEmpty add addAll contains containsAll remove removeAll retainAll -> boolean
    toArray (R[]) -> R[]
    clear
  List<E> : Collection<E>
    get set remove getFirst getLast removeFirst removeLast -> E
    subList reversed -> List<E>
    listIterator -> ListIterator<E>
    indexOf lastIndexOf -> int
    sort (Comparator<E>)
    replaceAll (Fn<E,E>)
    of (R[]...) -> List<R>
    copyOf (Iterable<R>) -> List<R>
  Set<E> : Collection<E>
    of (R[]...) -> Set<R>
    copyOf (Iterable<R>) -> Set<R>
  SortedSet|NavigableSet<E> : Set<E>
    first last floor ceiling lower higher pollFirst pollLast -> E
  Queue<E> : Collection<E>
    peek poll element remove -> E
  Deque<E> : Queue<E>
    pop peekFirst peekLast pollFirst pollLast getFirst getLast removeFirst removeLast -> E
    descendingIterator -> Iterator<E>
  AbstractCollection<E> : Collection<E>
  ArrayList|AbstractList|Vector<E> : List<E>, Serializable
  Stack<E> : Vector<E>
    peek pop push -> E
  LinkedList<E> : List<E>, Deque<E>
  ArrayDeque<E> : Deque<E>
  PriorityQueue<E> : Queue<E>
  HashSet|LinkedHashSet|AbstractSet|EnumSet<E> : Set<E>
  TreeSet<E> : NavigableSet<E>, SortedSet<E>
  Map.Entry<K,V>
    getKey -> K
    getValue setValue -> V
  Map<K,V>
    get getOrDefault put putIfAbsent remove replace -> V
    computeIfAbsent (_, Fn<K,V>) -> V
    compute computeIfPresent (_, Fn<K,V,V>) -> V
    merge (_, _, Fn<V,V,V>) -> V
    forEach replaceAll (Fn<K,V,_>)
    keySet -> Set<K>
    values -> Collection<V>
    entrySet -> Set<Map.Entry<K,V>>
    size () -> int
    isEmpty containsKey containsValue -> boolean
{_MAP_OF}
    putAll clear
  SortedMap|NavigableMap<K,V> : Map<K,V>
    firstKey lastKey -> K
    firstEntry lastEntry floorEntry ceilingEntry lowerEntry higherEntry -> Map.Entry<K,V>
  HashMap|AbstractMap|EnumMap|IdentityHashMap|WeakHashMap|Hashtable<K,V> : Map<K,V>
  LinkedHashMap<K,V> : HashMap<K,V>
  TreeMap<K,V> : NavigableMap<K,V>, SortedMap<K,V>
  Optional<T>
    get orElse orElseThrow orElseGet -> T
    of ofNullable (R) -> Optional<R>
    map (Fn<T,R>) -> Optional<R>
    flatMap (Fn<T,Optional<R>>) -> Optional<R>
    filter (Fn<T,_>) -> Optional<T>
    or -> Optional<T>
    ifPresent (Fn<T,_>)
    ifPresentOrElse (Fn<T,_>, _)
    isPresent isEmpty -> boolean
    stream -> Stream<T>
  Objects
    requireNonNull requireNonNullElseGet (R, _[]...) -> R
    requireNonNullElse (R, R) -> R
    toString -> String
  Arrays
    asList (R[]...) -> List<R>
    stream (R[], _[]...) -> Stream<R>
    copyOf copyOfRange (R[], _[]...) -> R[]
    sort (R[], Comparator<R>)
    toString -> String
  Collections
    singletonList (R) -> List<R>
    singleton (R) -> Set<R>
    emptyList -> List<R>
    emptySet -> Set<R>
    emptyMap -> Map<A,B>
    singletonMap (A, B) -> Map<A,B>
    unmodifiableList synchronizedList (Iterable<R>) -> List<R>
    unmodifiableSet synchronizedSet (Iterable<R>) -> Set<R>
    unmodifiableCollection (Iterable<R>) -> Collection<R>
    unmodifiableMap synchronizedMap (Map<A,B>) -> Map<A,B>
    sort (List<R>, Comparator<R>)
    min max (Iterable<R>, _[]...) -> R
  ServiceLoader<S> : Iterable<S>
    load (Class<R>, _[]...) -> ServiceLoader<R>
  Date|Locale|UUID|Random|Properties|Calendar|TimeZone|BitSet|Scanner|StringJoiner|NoSuchElementException
java.util.concurrent
  Callable<V>
    *call () -> V
  ConcurrentMap|ConcurrentHashMap|ConcurrentSkipListMap<K,V> : Map<K,V>
  CopyOnWriteArrayList<E> : List<E>
  CopyOnWriteArraySet<E> : Set<E>
  BlockingQueue|LinkedBlockingQueue|ArrayBlockingQueue|ConcurrentLinkedQueue<E> : Queue<E>
    take -> E
  Future<V>
    get -> V
  CompletableFuture|CompletionStage<T> : Future<T>
    join getNow -> T
    completedFuture (R) -> CompletableFuture<R>
    supplyAsync (Fn<R>, _[]...) -> CompletableFuture<R>
    thenApply thenApplyAsync thenAccept thenAcceptAsync (Fn<T,R>, _[]...) -> CompletableFuture<R>
    thenCompose thenComposeAsync (Fn<T,Future<R>>, _[]...) -> CompletableFuture<R>
    handle (Fn<T,Throwable,R>) -> CompletableFuture<R>
    whenComplete (Fn<T,Throwable,_>) -> CompletableFuture<T>
    exceptionally toCompletableFuture orTimeout -> CompletableFuture<T>
  ExecutorService
    submit (Fn<R>) -> Future<R>
java.util.concurrent.atomic
  AtomicReference<V>
    get getAndSet -> V
    updateAndGet getAndUpdate (Fn<V,V>) -> V
java.util.stream
  Collector<T,A,R>
  Collectors<T>
    toList toUnmodifiableList -> Collector<T,_,List<T>>
    toSet toUnmodifiableSet -> Collector<T,_,Set<T>>
    toCollection -> Collector<T,_,Collection<T>>
    joining -> Collector<T,_,String>
    groupingBy (Fn<T,K>) -> Collector<T,_,Map<K,List<T>>>
    toMap toUnmodifiableMap (Fn<T,K>, Fn<T,V>, _[]...) -> Collector<T,_,Map<K,V>>
  Stream<T>
    filter peek takeWhile dropWhile (Fn<T,_>) -> Stream<T>
    sorted (Comparator<T>) -> Stream<T>
    sorted distinct parallel sequential unordered () -> Stream<T>
    limit skip onClose -> Stream<T>
    map (Fn<T,R>) -> Stream<R>
    flatMap (Fn<T,Stream<R>>) -> Stream<R>
    mapToInt mapToLong mapToDouble (Fn<T,_>) -> IntStream
    forEach forEachOrdered (Fn<T,_>)
    anyMatch allMatch noneMatch (Fn<T,_>) -> boolean
    findFirst findAny -> Optional<T>
    min max reduce (Fn<T,T,_>) -> Optional<T>
    reduce (T, Fn<T,T,T>) -> T
    collect (Collector<T,_,R>) -> R
    toList -> List<T>
    iterator -> Iterator<T>
    count -> long
    of (R[]...) -> Stream<R>
    concat (Stream<R>, Stream<R>) -> Stream<R>
  IntStream|LongStream
    range rangeClosed filter map -> IntStream
    mapToObj (Fn<int,R>) -> Stream<R>
org.mockito
  Mockito|BDDMockito
    mock (Class<R>, _[]...) -> R
    spy verify (R, _[]...) -> R
    doReturn doThrow doAnswer doNothing doCallRealMethod willReturn willThrow -> Stubber
    inOrder -> InOrder
    then (R) -> Then<R>
  Then<T>
    should -> T
  Stubber|InOrder
    when given verify (R, _[]...) -> R
  ArgumentCaptor<T>
    getValue capture -> T
    getAllValues -> List<T>
    forClass (Class<R>) -> ArgumentCaptor<R>
com.google.common.collect
  ImmutableList<E> : List<E>
  ImmutableSet<E> : Set<E>
  ImmutableMap<K,V> : Map<K,V>
  Lists
    newArrayList newLinkedList reverse (Iterable<R>) -> List<R>
    transform (Iterable<A>, Fn<A,B>) -> List<B>
  Iterables
    getOnlyElement getFirst getLast get (Iterable<R>, _[]...) -> R
jakarta.inject
  Provider<T>
    *get () -> T
javax.inject
  Provider<T>
    *get () -> T
com.google.inject
  Provider<T>
    *get () -> T
org.springframework.beans.factory
  ObjectProvider<T> : Iterable<T>
    getObject getIfAvailable getIfUnique -> T
    ifAvailable ifUnique (Fn<T,_>)
    stream orderedStream -> Stream<T>
org.reactivestreams
  Publisher<T>
reactor.core.publisher
  Mono<T> : Publisher<T>
    just (R) -> Mono<R>
    fromCallable fromSupplier (Fn<R>) -> Mono<R>
    block -> T
    map (Fn<T,R>) -> Mono<R>
    flatMap (Fn<T,Publisher<R>>) -> Mono<R>
    flatMapMany (Fn<T,Publisher<R>>) -> Flux<R>
    filter doOnNext doOnSuccess (Fn<T,_>) -> Mono<T>
    switchIfEmpty defaultIfEmpty timeout retry retryWhen onErrorResume onErrorMap doOnError log -> Mono<T>
    subscribe (Fn<T,_>, _[]...)
  Flux<T> : Publisher<T>
    fromIterable (Iterable<R>) -> Flux<R>
    blockFirst blockLast -> T
    map (Fn<T,R>) -> Flux<R>
    flatMap concatMap switchMap (Fn<T,Publisher<R>>, _[]...) -> Flux<R>
    filter doOnNext (Fn<T,_>) -> Flux<T>
    switchIfEmpty take skip timeout retry retryWhen onErrorResume onErrorMap doOnError log -> Flux<T>
    next single last -> Mono<T>
    collectList -> Mono<List<T>>
    subscribe (Fn<T,_>, _[]...)
org.springframework.http
  ResponseEntity|HttpEntity<T>
    getBody -> T
org.springframework.data.domain
  Page|Slice<T> : Iterable<T>
    getContent toList -> List<T>
    stream -> Stream<T>
    map (Fn<T,R>) -> Page<R>
org.springframework.data.repository
  CrudRepository|ListCrudRepository<T,I>
    findById -> Optional<T>
    findAll findAllById saveAll -> List<T>
    save saveAndFlush getById getReferenceById -> T
org.springframework.data.jpa.repository
  JpaRepository<T,I> : CrudRepository<T,I>
"""


@cache
def java_library() -> Library:
    return Library(_TEXT)
