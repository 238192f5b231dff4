package dissent;

import dissent.DissentDriver.Misfit;
import dissent.DissentDriver.Nodes;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** LeetCode's `Node` as a table, by a description such as `random:copy:#val:>next:>random`. */
final class DissentDriverTable {
    private final String[] parts;
    private final List<Object> nodes = new ArrayList<>();
    private final Map<Object, Integer> places = new IdentityHashMap<>();
    private Field[] fields;

    DissentDriverTable(String described) {
        parts = described.split(":");
    }

    private Field field(Object node, int part) {
        if (fields == null) {
            fields = new Field[parts.length];
        }
        if (fields[part] == null) {
            fields[part] = Nodes.field(node.getClass(), parts[part].substring(1));
        }
        if (fields[part] == null) {
            throw new Misfit(node.getClass().getName() + " has no " + parts[part].substring(1));
        }
        return fields[part];
    }

    /** The nodes, of which the first is the argument. */
    List<Object> read(DissentDriverInput input, Nodes maker) throws Exception {
        for (long left = input.number(); left > 0; left--) {
            nodes.add(maker.create(input.fitNumber(0, maker.value.getType())));
        }
        for (Object node : nodes) {
            for (int part = 2; part < parts.length; part++) {
                Field field = field(node, part);
                long number = input.number();
                if (parts[part].charAt(0) == '*') {
                    List<Object> links = new ArrayList<>();
                    while (links.size() < number) {
                        links.add(nodes.get((int) input.number()));
                    }
                    field.set(node, input.fitList(links, field.getType()));
                } else if (parts[part].charAt(0) == '>') {
                    field.set(node, number < 0 ? null : nodes.get((int) number));
                } else {
                    field.set(node, input.fitNumber(number, field.getType()));
                }
            }
        }
        return nodes;
    }

    private int placeOf(Object node) {
        if (node == null) {
            return -1;
        }
        if (places.putIfAbsent(node, nodes.size()) == null) {
            nodes.add(node);
        }
        return places.get(node);
    }

    void put(StringBuilder out, Object root, List<Object> given) throws IllegalAccessException {
        for (int i = 0; parts[1].equals("copy") && i < given.size(); i++) {
            placeOf(given.get(i));
        }
        out.append('@').append(parts[0]).append(' ').append(nodes.size());
        out.append(' ').append(placeOf(root));
        for (int i = 0; i < nodes.size(); i++) {
            for (int part = 2; part < parts.length; part++) {
                Object value = field(nodes.get(i), part).get(nodes.get(i));
                out.append(' ');
                if (parts[part].charAt(0) == '*') {
                    List<?> links = value instanceof Object[] ? Arrays.asList((Object[]) value)
                            : value == null ? new ArrayList<>() : (List<?>) value;
                    out.append(links.size());
                    for (Object link : links) {
                        out.append(' ').append(placeOf(link));
                    }
                } else if (parts[part].charAt(0) == '>') {
                    out.append(placeOf(value));
                } else {
                    out.append(value instanceof Boolean ? (Boolean) value ? "1" : "0" : value);
                }
            }
        }
    }
}
