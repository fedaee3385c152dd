import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.Vector;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Collections, streams and records. */
final class Containers {
    enum Kind { SMALL, LARGE }

    record Item(String name, int size, Kind kind) {}

    static void run(int round) {
        Random random = new Random(round);
        List<String> names = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            names.add("name" + random.nextInt(40));
        }
        for (Map<String, Integer> map : List.<Map<String, Integer>>of(new HashMap<>(), new LinkedHashMap<>(),
                new ConcurrentHashMap<>(), new TreeMap<>(), new Hashtable<>(), new IdentityHashMap<>(),
                new WeakHashMap<>())) {
            useMap(map, names);
        }
        for (Collection<String> collection : List.<Collection<String>>of(new ArrayList<>(), new LinkedList<>(),
                new ArrayDeque<>(), new HashSet<>(), new PriorityQueue<>(), new Vector<>(),
                new CopyOnWriteArrayList<>())) {
            names.forEach(collection::add);
            collection.remove(names.get(0));
            Training.sink = Collections.unmodifiableCollection(collection).toArray(new String[0]);
        }
        Training.sink = Set.copyOf(names).contains("name1") ? List.copyOf(names).toString() : null;
        useStreams(names, random);
    }

    private static void useMap(Map<String, Integer> map, List<String> names) {
        for (String name : names) {
            map.put(name, map.containsKey(name) ? map.get(name) + 1 : 0);
            map.putIfAbsent(name, 1);
            map.computeIfAbsent(name.substring(0, 5), String::length);
        }
        for (Map.Entry<String, Integer> entry : map.entrySet()) {
            Training.sink = entry.getKey().length() + entry.getValue();
        }
        names.forEach(map::remove);
    }

    private static void useStreams(List<String> names, Random random) {
        List<Item> items = names.stream().filter(name -> !name.isEmpty())
                .map(name -> new Item(name, random.nextInt(99), Kind.values()[name.length() % 2]))
                .sorted(Comparator.comparing(Item::name).thenComparingInt(Item::size)).distinct().toList();
        Training.sink = items.stream().collect(Collectors.groupingBy(Item::kind, Collectors.counting()));
        Training.sink = items.stream().map(Item::toString).collect(Collectors.joining(", "));
        Training.sink = items.stream().flatMap(item -> names.stream().limit(2)).collect(Collectors.toSet());
        int[] sizes = IntStream.range(0, 100).map(i -> random.nextInt()).toArray();
        Arrays.sort(sizes);
        Training.sink = Arrays.hashCode(sizes) + Arrays.stream(sizes).max().orElse(0);
    }
}
