package dissent;

import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedList;
import java.util.List;
import java.util.StringJoiner;

/** Calls a function-style Java solution. It has no static state, so a lane may load it once. */
public final class DissentDriver {
    private final byte[] input;
    private int next;
    /** The name and the scalar type of the argument that is being read. */
    private String name;
    private String scalar;

    private DissentDriver(byte[] input) {
        this.input = input;
    }

    /** The lists are joined by commas; an argument is a type from input.spec, a space and a name. */
    public static void serve(Class<?> entry, String className, String methodName,
            String parameterTypes, String arguments, String resultType) throws Throwable {
        PrintStream out = System.out;
        // A solution that closes its debugging output must not close the way for its result.
        System.setOut(new PrintStream(out, true) {
            @Override
            public void close() {
                flush();
            }
        });
        DissentDriver driver = new DissentDriver(System.in.readAllBytes());
        Class<?> owner = Class.forName(className, true, entry.getClassLoader());
        Method method = find(owner, methodName, parameterTypes);
        Type[] types = method.getGenericParameterTypes();
        String[] declared = arguments.split(",");
        for (long calls = driver.number(); calls > 0; calls--) {
            Object[] values = new Object[types.length];
            for (int i = 0; i < types.length; i++) {
                values[i] = driver.argument(declared[i], types[i]);
            }
            Object result = invoke(owner, method, values);
            StringBuilder frame = new StringBuilder("\036dissent:");
            put(frame, result, depthOf(resultType), resultType.startsWith("double"));
            byte[] bytes = frame.append('\n').toString().getBytes(StandardCharsets.UTF_8);
            out.write(bytes, 0, bytes.length);
            out.flush();
        }
    }

    private static Method find(Class<?> owner, String name, String parameterTypes) {
        int count = parameterTypes.isEmpty() ? 0 : parameterTypes.split(",").length;
        Method found = null;
        for (Method method : owner.getDeclaredMethods()) {
            if (!method.getName().equals(name) || method.getParameterCount() != count
                    || method.isBridge()) {
                continue;
            }
            StringJoiner types = new StringJoiner(",");
            for (Class<?> type : method.getParameterTypes()) {
                types.add(type.getSimpleName());
            }
            if (found == null || types.toString().equals(parameterTypes)) {
                found = method;
            }
        }
        if (found == null) {
            throw new Misfit(owner.getName() + " has no method " + name + "(" + parameterTypes + ")");
        }
        found.setAccessible(true);
        return found;
    }

    private static Object invoke(Class<?> owner, Method method, Object[] values) throws Throwable {
        try {
            Object object = Modifier.isStatic(method.getModifiers()) ? null : construct(owner);
            Object result = method.invoke(object, values);
            return method.getReturnType() == void.class ? values[0] : result;
        } catch (InvocationTargetException thrown) {
            throw withoutDriverFrames(thrown.getCause());
        }
    }

    private static Object construct(Class<?> owner) throws ReflectiveOperationException {
        boolean inner = owner.isMemberClass() && !Modifier.isStatic(owner.getModifiers());
        Class<?>[] outer = inner ? new Class<?>[] {owner.getEnclosingClass()} : new Class<?>[0];
        try {
            Constructor<?> constructor = owner.getDeclaredConstructor(outer);
            constructor.setAccessible(true);
            return inner ? constructor.newInstance(construct(outer[0])) : constructor.newInstance();
        } catch (NoSuchMethodException missing) {
            throw new Misfit(owner.getName() + " needs a constructor that takes no arguments");
        }
    }

    private static Throwable withoutDriverFrames(Throwable thrown) {
        StackTraceElement[] frames = thrown.getStackTrace();
        for (int i = 0; i < frames.length; i++) {
            if (frames[i].getClassName().startsWith("jdk.internal.reflect.")) {
                thrown.setStackTrace(Arrays.copyOf(frames, i));
                break;
            }
        }
        return thrown;
    }

    private static int depthOf(String type) {
        return type.length() - type.replace("[", "").length();
    }

    private long number() {
        long sign = 1;
        long value = 0;
        for (byte digit = input[next++]; digit != '\n'; digit = input[next++]) {
            if (digit == '-') {
                sign = -1;
            } else {
                value = value * 10 + sign * (digit - '0');
            }
        }
        return value;
    }

    private Object argument(String declaration, Type type) {
        name = declaration.substring(declaration.indexOf(' ') + 1);
        scalar = declaration.substring(0, declaration.indexOf(' ')).replace("[]", "");
        return read(type, depthOf(declaration));
    }

    private Object read(Type type, int depth) {
        Class<?> raw = rawClass(type);
        if (depth == 0 && !scalar.equals("string")) {
            return fitNumber(number(), raw);
        }
        int length = (int) number();
        if (depth > 0) {
            Type itemType = itemType(type);
            List<Object> items = new ArrayList<>(length);
            while (items.size() < length) {
                items.add(read(itemType, depth - 1));
            }
            return fitList(items, raw);
        }
        String text = new String(input, next, length, StandardCharsets.UTF_8);
        next += length + 1;
        return fitText(text, type);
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

    private Object fitNumber(long value, Class<?> type) {
        boolean unstated = type.isAssignableFrom(Long.class) && type != Long.class;
        if (type == int.class || type == Integer.class || unstated && scalar.equals("int")) {
            if (value == (int) value) {
                return (int) value;
            }
        } else if (type == long.class || type == Long.class || unstated) {
            return value;
        } else if (type == double.class || type == Double.class) {
            return (double) value;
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

    private Object fitList(List<Object> items, Class<?> type) {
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

    /** Writes a value as what it is, so that a result of the wrong type never looks right. */
    private static void put(StringBuilder out, Object value, int depth, boolean asDouble) {
        if (value instanceof Double || value instanceof Float || asDouble && value instanceof Number) {
            double number = ((Number) value).doubleValue();
            if (!Double.isFinite(number)) {
                throw new Misfit("the function returned " + number);
            }
            out.append(number);
        } else if (value instanceof Number || value instanceof Boolean) {
            out.append(value);
        } else if (value instanceof CharSequence || value instanceof Character) {
            putString(out, value.toString());
        } else if (value instanceof char[] && depth <= 0) {
            putString(out, new String((char[]) value));
        } else {
            String separator = "";
            out.append('[');
            for (Object item : items(value)) {
                put(out.append(separator), item, depth - 1, asDouble);
                separator = ",";
            }
            out.append(']');
        }
    }

    private static Iterable<?> items(Object list) {
        if (list instanceof Iterable) {
            return (Iterable<?>) list;
        } else if (list == null || !list.getClass().isArray()) {
            throw new Misfit("the function's result is or holds " + list);
        }
        List<Object> items = new ArrayList<>();
        while (items.size() < Array.getLength(list)) {
            items.add(Array.get(list, items.size()));
        }
        return items;
    }

    private static void putString(StringBuilder out, String text) {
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

    /** Ends the program with a plain message in place of a stack trace. */
    private static final class Misfit extends RuntimeException {
        private static final long serialVersionUID = 1;

        Misfit(String message) {
            super(message, null, false, false);
        }

        @Override
        public String toString() {
            return "dissent: " + getMessage();
        }
    }
}
