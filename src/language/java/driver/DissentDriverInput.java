package dissent;

import dissent.DissentDriver.Misfit;
import dissent.DissentDriver.Nodes;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;

/** Reads arguments, each as the type of its parameter. */
final class DissentDriverInput {
    /** The nodes of this call's lists and trees, and of its last table. */
    final List<Object> made = new ArrayList<>();
    List<Object> given = new ArrayList<>();
    private final InputStream stream;
    private final Nodes nodes;
    private byte[] buffer = new byte[256];
    private int next;
    private int end;
    /** The name of the argument that is being read, and the type inside all its lists. */
    private String name;
    private String scalar;

    DissentDriverInput(InputStream stream, Nodes nodes) {
        this.stream = stream;
        this.nodes = nodes;
    }

    Object argument(String argumentName, String leaf, int depth, Type type) throws Exception {
        name = argumentName;
        scalar = leaf;
        return read(type, depth);
    }

    private byte peek() throws IOException {
        if (next == end) {
            // Most inputs are tiny, and need not pay for a large buffer.
            if (end == buffer.length && end < 1 << 16) {
                buffer = new byte[1 << 16];
            }
            next = 0;
            end = stream.read(buffer);
            if (end <= 0) {
                throw new Misfit("the arguments ended early");
            }
        }
        return buffer[next];
    }

    private byte take() throws IOException {
        peek();
        return buffer[next++];
    }

    long number() throws IOException {
        long sign = 1;
        long value = 0;
        for (byte digit = take(); digit != '\n'; digit = take()) {
            if (digit == '-') {
                sign = -1;
            } else {
                value = value * 10 + sign * (digit - '0');
            }
        }
        return value;
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (byte letter = take(); letter != '\n'; letter = take()) {
            line.append((char) letter);
        }
        return line.toString();
    }

    private Object read(Type type, int depth) throws Exception {
        Class<?> raw = rawClass(type);
        if (depth > 0) {
            return readList(type, raw, depth);
        }
        if (scalar.contains(":")) {
            given = new DissentDriverTable(scalar).read(this, nodes.ofAny(raw));
            return given.isEmpty() ? null : given.get(0);
        }
        switch (scalar) {
            case "node":
                return made.get((int) number());
            case "string":
                byte[] bytes = new byte[(int) number()];
                for (int i = 0; i < bytes.length; i++) {
                    bytes[i] = take();
                }
                take();
                return fitText(new String(bytes, StandardCharsets.UTF_8), type);
            case "double":
                Double real = Double.valueOf(line());
                return raw == float.class || raw == Float.class ? (Object) real.floatValue() : real;
            case "linked":
            case "cyclic":
                return readLinked(raw);
            case "binary":
                return readBinary(raw);
            default:
                return fitNumber(number(), raw);
        }
    }

    private Object readList(Type type, Class<?> raw, int depth) throws Exception {
        int length = (int) number();
        Type itemType = itemType(type);
        if (raw == int[].class && depth == 1 && (scalar.equals("int") || scalar.equals("long"))) {
            int[] numbers = new int[length];
            for (int i = 0; i < length; i++) {
                long value = number();
                if (value != (int) value) {
                    throw misfit("the value " + value, int.class);
                }
                numbers[i] = (int) value;
            }
            return numbers;
        } else if (raw.isArray()) {
            Object array = Array.newInstance(raw.getComponentType(), length);
            for (int i = 0; i < length; i++) {
                Array.set(array, i, read(itemType, depth - 1));
            }
            return array;
        }
        List<Object> items = new ArrayList<>(length);
        while (items.size() < length) {
            items.add(read(itemType, depth - 1));
        }
        return fitList(items, raw);
    }

    private Object readNode(Class<?> type) throws Exception {
        Object node = nodes.of(type).create(fitNumber(number(), nodes.value.getType()));
        made.add(node);
        return node;
    }

    private Object readLinked(Class<?> type) throws Exception {
        Object[] all = new Object[(int) number()];
        for (int i = 0; i < all.length; i++) {
            all[i] = readNode(type);
        }
        int place = scalar.equals("cyclic") ? (int) number() : -1;
        Object head = place >= 0 && place < all.length ? all[place] : null;
        for (int i = all.length - 1; i >= 0; i--) {
            nodes.links[0].set(all[i], head);
            head = all[i];
        }
        return head;
    }

    private Object readBinary(Class<?> type) throws Exception {
        List<Object> all = new ArrayList<>();
        for (int i = 0, length = (int) number(); i < length; i++) {
            if (peek() == 'n') {
                line();
                continue;
            }
            all.add(readNode(type));
            if (i > 0) {
                nodes.links[(i - 1) % 2].set(all.get((i - 1) / 2), all.get(all.size() - 1));
            }
        }
        return all.isEmpty() ? null : all.get(0);
    }

    private Object fitText(String text, Type type) {
        Class<?> raw = rawClass(type);
        if (raw.isInstance(text)) {
            return text;
        } else if (raw == StringBuilder.class) {
            return new StringBuilder(text);
        } else if (raw == char[].class) {
            return text.toCharArray();
        } else if (raw == char.class || raw == Character.class) {
            if (text.length() != 1) {
                throw misfit("the length " + text.length(), raw);
            }
            return text.charAt(0);
        }
        List<Object> letters = new ArrayList<>();
        for (int i = 0; i < text.length(); i++) {
            letters.add(fitText(text.substring(i, i + 1), itemType(type)));
        }
        return fitList(letters, raw);
    }

    Object fitNumber(long value, Class<?> type) {
        boolean unstated = type.isAssignableFrom(Long.class) && type != Long.class;
        if (unstated && scalar.equals("bool")) {
            return value == 1;
        } else if (type == int.class || type == Integer.class || unstated && scalar.equals("int")) {
            if (value == (int) value) {
                return (int) value;
            }
        } else if (type == long.class || type == Long.class || unstated) {
            return value;
        } else if (type == double.class || type == Double.class) {
            return (double) value;
        } else if (type == float.class || type == Float.class) {
            return (float) value;
        } else if (type == BigInteger.class) {
            return BigInteger.valueOf(value);
        } else if ((type == short.class || type == Short.class) && value == (short) value) {
            return (short) value;
        } else if ((type == byte.class || type == Byte.class) && value == (byte) value) {
            return (byte) value;
        } else if ((type == boolean.class || type == Boolean.class) && value >>> 1 == 0) {
            return value == 1;
        }
        throw misfit("the value " + value, type);
    }

    Object fitList(List<Object> items, Class<?> type) {
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), items.size());
            for (int i = 0; i < items.size(); i++) {
                Array.set(array, i, items.get(i));
            }
            return array;
        } else if (type.isInstance(items)) {
            return items;
        } else if (type.isAssignableFrom(LinkedList.class)) {
            return new LinkedList<>(items);
        }
        throw misfit("a list", type);
    }

    private Misfit misfit(String what, Class<?> type) {
        return new Misfit("`" + name + "` has " + what + ", which does not fit its parameter's "
                + type.getSimpleName());
    }

    private static Class<?> rawClass(Type type) {
        if (type instanceof Class) {
            return (Class<?>) type;
        } else if (type instanceof ParameterizedType) {
            return rawClass(((ParameterizedType) type).getRawType());
        } else if (type instanceof GenericArrayType) {
            return Array.newInstance(rawClass(itemType(type)), 0).getClass();
        }
        return Object.class;
    }

    private static Type itemType(Type type) {
        if (type instanceof ParameterizedType) {
            return ((ParameterizedType) type).getActualTypeArguments()[0];
        } else if (type instanceof GenericArrayType) {
            return ((GenericArrayType) type).getGenericComponentType();
        }
        return rawClass(type).isArray() ? rawClass(type).getComponentType() : Object.class;
    }
}
