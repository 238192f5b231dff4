package dissent;

import dissent.DissentDriver.Misfit;
import dissent.DissentDriver.Nodes;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.List;

/** Writes a value as what it is, so that a result of the wrong type never looks right. */
final class DissentDriverOutput {
    final StringBuilder out = new StringBuilder();
    private final Nodes nodes;

    DissentDriverOutput(Nodes nodes) {
        this.nodes = nodes;
    }

    /** input.spec expects a `leaf` inside `depth` levels of list. */
    void put(Object value, String leaf, int depth) throws ReflectiveOperationException {
        boolean asDouble = leaf.equals("double") && value instanceof Number;
        if (leaf.equals("node")) {
            out.append(value == null ? null : nodes.ofAny(value.getClass()).value.get(value));
        } else if (value instanceof Double || value instanceof Float || asDouble) {
            double number = ((Number) value).doubleValue();
            if (!Double.isFinite(number)) {
                throw new Misfit("the function returned " + number);
            }
            out.append(number);
        } else if (value instanceof Number || value instanceof Boolean) {
            out.append(value);
        } else if (value instanceof CharSequence || value instanceof Character) {
            putString(value.toString());
        } else if (value instanceof char[] && depth <= 0) {
            putString(new String((char[]) value));
        } else if (depth == 0 && leaf.equals("linked")) {
            putLinked(value);
        } else if (depth == 0 && leaf.equals("binary")) {
            putBinary(value);
        } else {
            putList(value, leaf, depth);
        }
    }

    private void putList(Object list, String leaf, int depth) throws ReflectiveOperationException {
        String separator = "";
        out.append('[');
        if (list instanceof Iterable) {
            for (Object item : (Iterable<?>) list) {
                out.append(separator);
                put(item, leaf, depth - 1);
                separator = ",";
            }
        } else if (list != null && list.getClass().isArray()) {
            for (int i = 0, length = Array.getLength(list); i < length; i++) {
                out.append(i > 0 ? "," : "");
                put(Array.get(list, i), leaf, depth - 1);
            }
        } else {
            throw new Misfit("the function's result is or holds " + list);
        }
        out.append(']');
    }

    /** A cycle shows when a walk meets its mark, which moves up at every power of two. */
    private void putLinked(Object head) throws ReflectiveOperationException {
        Object mark = null;
        out.append('[');
        long count = 1;
        for (Object node = head; node != null; node = nodes.links[0].get(node), count++) {
            if (node == mark) {
                throw new Misfit("the function gave a list that has a cycle");
            }
            mark = Long.bitCount(count) == 1 ? node : mark;
            out.append(count > 1 ? "," : "").append(nodes.of(node, 1).value.get(node));
        }
        out.append(']');
    }

    private long countNodes(Object node, Object mark, long depth)
            throws ReflectiveOperationException {
        if (node == null) {
            return 0;
        } else if (node == mark) {
            throw new Misfit("the function gave a tree that has a cycle");
        }
        long count = 1;
        for (int side = 0; side < 2; side++) {
            Object child = nodes.of(node, 2).links[side].get(node);
            count += countNodes(child, Long.bitCount(depth) == 1 ? node : mark, depth + 1);
        }
        return count;
    }

    private void putBinary(Object root) throws ReflectiveOperationException {
        long unwritten = countNodes(root, null, 1);
        List<Object> levelOrder = new ArrayList<>();
        levelOrder.add(root);
        out.append('[');
        for (int i = 0; unwritten > 0; i++) {
            Object node = levelOrder.get(i);
            out.append(i > 0 ? "," : "");
            out.append(node == null ? null : nodes.of(node, 2).value.get(node));
            if (node != null) {
                levelOrder.add(nodes.links[0].get(node));
                levelOrder.add(nodes.links[1].get(node));
                unwritten--;
            }
        }
        out.append(']');
    }

    private void putString(String text) {
        out.append('"');
        for (char letter : text.toCharArray()) {
            if (letter < ' ') {
                out.append(letter < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(letter));
            } else {
                out.append(letter == '"' || letter == '\\' ? "\\" : "").append(letter);
            }
        }
        out.append('"');
    }
}
