package dissent;

import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;

/**
 * Calls a function-style Java solution. All that it keeps is what reflection told it of the
 * solution's classes, so a lane may load it once.
 */
public final class DissentDriver {
    private static DissentDriver latest;

    private final Class<?> entry;
    private final Class<?> owner;
    private final Step[] steps;
    private final Nodes nodes = new Nodes();
    private Constructor<?> plainConstructor;

    private DissentDriver(Class<?> entry, String className, String[] described) throws Exception {
        this.entry = entry;
        owner = Class.forName(className, true, entry.getClassLoader());
        steps = new Step[described.length];
        for (int i = 0; i < steps.length; i++) {
            steps[i] = new Step(owner, described[i], i == 0 && steps.length > 1);
        }
    }

    /** The steps are a function, or else a constructor and the operations of its class. */
    public static void serve(Class<?> entry, String className, boolean mayClose, String... steps)
            throws Throwable {
        PrintStream out = System.out;
        if (mayClose) {
            // A solution that closes its debugging output must not close the way for its result.
            System.setOut(new PrintStream(out, true) {
                @Override
                public void close() {
                    flush();
                }
            });
        }
        if (latest == null || latest.entry != entry) {
            latest = new DissentDriver(entry, className, steps);
        }
        DissentDriverInput input = new DissentDriverInput(System.in, latest.nodes);
        for (long calls = input.number(); calls > 0; calls--) {
            DissentDriverOutput output = new DissentDriverOutput(latest.nodes);
            output.out.append("\036dissent:");
            input.made.clear();
            try {
                latest.call(input, output);
            } catch (InvocationTargetException thrown) {
                throw withoutDriverFrames(thrown.getCause());
            }
            byte[] frame = output.out.append('\n').toString().getBytes(StandardCharsets.UTF_8);
            out.write(frame, 0, frame.length);
            out.flush();
        }
    }

    private void call(DissentDriverInput input, DissentDriverOutput output) throws Exception {
        Step first = steps[0];
        if (steps.length == 1) {
            boolean isStatic = Modifier.isStatic(first.target.getModifiers());
            if (!isStatic && plainConstructor == null) {
                plainConstructor = plainConstructor(owner);
            }
            first.call(isStatic ? null : construct(plainConstructor), input, output);
            return;
        }
        Object object = construct((Constructor<?>) first.target, first.read(input));
        output.out.append("[null");
        for (long left = input.number(); left > 0; left--) {
            output.out.append(',');
            steps[1 + (int) input.number()].call(object, input, output);
        }
        output.out.append(']');
    }

    /** The constructors of an inner class take an object of the outer one first. */
    private static boolean isInner(Class<?> type) {
        return !Modifier.isStatic(type.getModifiers()) && type.isMemberClass();
    }

    private static Constructor<?> plainConstructor(Class<?> type) {
        Constructor<?> found = (Constructor<?>) find(type.getDeclaredConstructors(), 0, "");
        if (found == null) {
            throw new Misfit(type.getName() + " needs a constructor that takes no arguments");
        }
        return found;
    }

    private static Object construct(Constructor<?> constructor, Object... values)
            throws ReflectiveOperationException {
        if (constructor.getParameterCount() == values.length) {
            return constructor.newInstance(values);
        }
        List<Object> all = new ArrayList<>(Arrays.asList(values));
        all.add(0, construct(plainConstructor(constructor.getParameterTypes()[0])));
        return constructor.newInstance(all.toArray());
    }

    /** Of those with `count` parameters, the one with these types or else the first. */
    private static Executable find(Executable[] candidates, int count, String parameterTypes) {
        Executable found = null;
        for (Executable candidate : candidates) {
            boolean hasOuter =
                    candidate instanceof Constructor && isInner(candidate.getDeclaringClass());
            Class<?>[] types = candidate.getParameterTypes();
            StringJoiner names = new StringJoiner(",");
            for (int i = hasOuter ? 1 : 0; i < types.length; i++) {
                names.add(types[i].getSimpleName());
            }
            boolean isExact = names.toString().equals(parameterTypes);
            if (types.length == count + (hasOuter ? 1 : 0) && (found == null || isExact)) {
                found = candidate;
                found.setAccessible(true);
                if (isExact) {
                    break;
                }
            }
        }
        return found;
    }

    /** The methods of this name that a class has or inherits, its own first. */
    private static List<Method> methods(Class<?> type, String name) {
        List<Method> found = new ArrayList<>();
        if (type == null || type.getName().startsWith("java.")) {
            return found;
        }
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals(name) && !method.isBridge()) {
                found.add(method);
            }
        }
        found.addAll(methods(type.getSuperclass(), name));
        for (Class<?> base : type.getInterfaces()) {
            found.addAll(methods(base, name));
        }
        return found;
    }

    private static Throwable withoutDriverFrames(Throwable thrown) {
        StackTraceElement[] frames = thrown.getStackTrace();
        for (int i = 0; i < frames.length; i++) {
            if (frames[i].getClassName().matches("(jdk\\.internal|sun)\\.reflect\\..*")) {
                thrown.setStackTrace(Arrays.copyOf(frames, i));
                break;
            }
        }
        return thrown;
    }

    private static int depthOf(String type) {
        return (type.length() - leafOf(type).length()) / 2;
    }

    private static String leafOf(String type) {
        return type.endsWith("]") ? type.substring(0, type.indexOf('[')) : type;
    }

    /** A method or a constructor, with what input.spec gives it and expects of it. */
    private static final class Step {
        final Executable target;
        private final Type[] types;
        private final String[] names;
        private final String[] leaves;
        private final int[] depths;
        private final String printedLeaf;
        private final int printedDepth;
        private final boolean isPrefix;
        private final int changed;

        /**
         * Described as `NAME;TYPES;ARGUMENTS;PRINTED;CHANGED`. The lists are joined by commas, and
         * an argument is its type in input.spec, a space and its name.
         */
        Step(Class<?> owner, String described, boolean isConstructor) {
            String[] fields = described.split(";");
            String[] arguments = fields[2].isEmpty() ? new String[0] : fields[2].split(",");
            Executable[] candidates = isConstructor ? owner.getDeclaredConstructors()
                    : methods(owner, fields[0]).toArray(new Method[0]);
            target = find(candidates, arguments.length, fields[1]);
            if (target == null) {
                throw new Misfit(owner.getName() + " has no " + fields[0] + "(" + fields[1] + ")");
            }
            Type[] all = target.getGenericParameterTypes();
            types = Arrays.copyOfRange(all, all.length - arguments.length, all.length);
            names = new String[types.length];
            leaves = new String[types.length];
            depths = new int[types.length];
            for (int i = 0; i < types.length; i++) {
                String[] parts = arguments[i].split(" ");
                leaves[i] = leafOf(parts[0]);
                depths[i] = depthOf(parts[0]);
                names[i] = parts[1];
            }
            isPrefix = fields[3].startsWith("@");
            printedLeaf = leafOf(fields[3]).substring(isPrefix ? 1 : 0);
            printedDepth = depthOf(fields[3]);
            changed = Integer.parseInt(fields[4]);
        }

        Object[] read(DissentDriverInput input) throws Exception {
            Object[] values = new Object[types.length];
            for (int i = 0; i < types.length; i++) {
                values[i] = input.argument(names[i], leaves[i], depths[i], types[i]);
            }
            return values;
        }

        void call(Object object, DissentDriverInput input, DissentDriverOutput output)
                throws Exception {
            Object[] values = read(input);
            Object result = ((Method) target).invoke(object, values);
            Object printed = changed < 0 ? result : values[changed];
            if (isPrefix) {
                output.out.append("@prefix ").append(result).append(' ');
            }
            if (printedLeaf.isEmpty()) {
                output.out.append("null");
            } else if (printedLeaf.contains(":")) {
                new DissentDriverTable(printedLeaf).put(output.out, printed, input.given);
            } else {
                output.put(printed, printedLeaf, printedDepth);
            }
        }
    }

    /** The fields of the class of nodes last asked for, which may be the solution's own. */
    static final class Nodes {
        Field value;
        /** `next`, or `left` and `right`. */
        Field[] links;
        private Class<?> type;
        private Constructor<?> constructor;

        /** Only its `val` is needed. */
        Nodes ofAny(Class<?> nodeType) {
            if (nodeType != type) {
                Field left = field(nodeType, "left");
                links = left == null ? new Field[] {field(nodeType, "next")}
                        : new Field[] {left, field(nodeType, "right")};
                value = field(nodeType, "val");
                if (value == null) {
                    throw new Misfit(nodeType.getName() + " needs a field `val`");
                }
                constructor = null;
                type = nodeType;
            }
            return this;
        }

        Nodes of(Class<?> nodeType) {
            if (ofAny(nodeType).links[links.length - 1] == null) {
                throw new Misfit(nodeType.getName() + " needs `next`, or `left` and `right`");
            }
            return this;
        }

        Nodes of(Object node, int linkCount) {
            if (of(node.getClass()).links.length != linkCount) {
                throw new Misfit("the function gave a " + type.getSimpleName()
                        + ", but input.spec expects " + (linkCount == 1 ? "linked" : "binary"));
            }
            return this;
        }

        Object create(Object content) throws ReflectiveOperationException {
            if (constructor == null) {
                Constructor<?>[] all = type.getDeclaredConstructors();
                Executable ofValue = find(all, 1, value.getType().getSimpleName());
                constructor = ofValue == null ? plainConstructor(type) : (Constructor<?>) ofValue;
            }
            if (constructor.getParameterCount() > (isInner(type) ? 1 : 0)) {
                return construct(constructor, content);
            }
            Object node = construct(constructor);
            value.set(node, content);
            return node;
        }

        static Field field(Class<?> type, String name) {
            if (type == null || type.getName().startsWith("java.")) {
                return null;
            }
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(name)) {
                    field.setAccessible(true);
                    return field;
                }
            }
            return field(type.getSuperclass(), name);
        }
    }

    /** Ends the program with a plain message in place of a stack trace. */
    static final class Misfit extends RuntimeException {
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
