import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A program's classes, whose static fields are as new for each run. */
final class LaneProgram {
    /** The function driver reflects, but only on the solution, and keeps no state. */
    private static final String DRIVER = "dissent.DissentDriver";

    final long stackBytes;
    boolean faithful = true;
    boolean draws;
    private final String mainClass;
    private final Map<String, ClassFile> classes = new TreeMap<>();
    private final Loader driverLoader;
    private final ThreadGroup threads = new ThreadGroup("main") {
        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            // The JVM exits with 0 when any thread but the first dies.
            DissentLane.current.threw(thrown, false);
        }
    };
    private boolean usesThreads;
    /** Whether the classes stay loaded, and so get compiled. */
    private boolean isKept = true;
    private Method main;
    private final List<Initializer> initializers = new ArrayList<>();
    private Initializer mainInitializer;

    LaneProgram(Path folder, String mainClass, long stackBytes) throws IOException {
        this.mainClass = mainClass;
        this.stackBytes = stackBytes;
        Map<String, Path> files = new HashMap<>();
        try (Stream<Path> paths = Files.walk(folder)) {
            paths.filter(path -> path.toString().endsWith(".class")).forEach(path -> files.put(
                    folder.relativize(path).toString().replaceFirst("\\.class$", ""), path));
        }
        Map<String, byte[]> driver = new HashMap<>();
        for (Map.Entry<String, Path> file : files.entrySet()) {
            String name = file.getKey().replace('/', '.');
            byte[] bytes = Files.readAllBytes(file.getValue());
            if (name.startsWith(DRIVER)) {
                driver.put(name, bytes);
                continue;
            }
            ClassFile parsed = new ClassFile(bytes, files);
            classes.put(name, parsed);
            faithful &= parsed.faithful;
            draws |= parsed.draws;
            usesThreads |= parsed.usesThreads;
            isKept &= parsed.statics.areConstant() || parsed.statics.areRepeatable(name.equals(mainClass));
        }
        driverLoader = new Loader(driver, DissentLane.class.getClassLoader());
    }

    void run(DissentLane.Run run) throws IOException, InterruptedException {
        if (!faithful) {
            run.end(DissentLane.UNSUPPORTED);
            return;
        }
        run.openStreams();
        if (usesThreads) {
            new Thread(threads, () -> callMain(run), "main", stackBytes).start();
            awaitThreads(run);
        } else {
            callMain(run);
        }
        run.end(DissentLane.statusOfExit(0));
    }

    private void callMain(DissentLane.Run run) {
        try {
            if (main == null || !isKept) {
                load();
            }
            if (!initializeOthers()) {
                isKept = false;
                load();
            }
            if (mainInitializer != null) {
                mainInitializer.repeat();
            }
            main.invoke(null, (Object) run.arguments);
        } catch (InvocationTargetException thrown) {
            run.threw(thrown.getCause(), true);
        } catch (ReflectiveOperationException noPlainMain) {
            run.end(DissentLane.UNSUPPORTED);
        } catch (Error thrown) {
            run.threw(thrown, true);
        }
    }

    private void load() throws ReflectiveOperationException {
        Map<String, byte[]> chosen = new HashMap<>();
        List<String> repeated = new ArrayList<>();
        classes.forEach((name, file) -> {
            boolean repeats = isKept && !file.statics.areConstant();
            chosen.put(name, repeats ? file.statics.repeatable : file.rewritten);
            if (repeats) {
                repeated.add(name);
            }
        });
        Loader loader = new Loader(chosen, driverLoader);
        initializers.clear();
        mainInitializer = null;
        for (String name : repeated) {
            Initializer initializer = new Initializer(loader.loadClass(name), classes.get(name).statics);
            if (name.equals(mainClass)) {
                mainInitializer = initializer;
            } else {
                initializers.add(initializer);
            }
        }
        Method found = loader.loadClass(mainClass).getMethod("main", String[].class);
        if (!Modifier.isStatic(found.getModifiers()) || found.getReturnType() != void.class) {
            throw new NoSuchMethodException();
        }
        found.setAccessible(true);
        main = found;
    }

    /** False if one fails, which a run that never uses that class would not see. */
    private boolean initializeOthers() throws IllegalAccessException {
        try {
            for (Initializer initializer : initializers) {
                initializer.repeat();
            }
            return true;
        } catch (InvocationTargetException thrown) {
            return false;
        }
    }

    /** A thread that a real exit would have stopped cannot be stopped here. */
    private void awaitThreads(DissentLane.Run run) throws InterruptedException {
        Thread[] alive = new Thread[1];
        while (threads.enumerate(alive) > 0) {
            boolean ended = run.ended;
            alive[0].join(ended ? 500 : 20);
            if (ended && alive[0].isAlive()) {
                run.end(DissentLane.UNSUPPORTED);
                return;
            }
        }
    }

    private static final class Initializer {
        private final Map<Field, Object> zeros = new HashMap<>();
        private final Method method;

        Initializer(Class<?> owner, Statics statics) throws ReflectiveOperationException {
            for (String name : statics.variables) {
                Field field = owner.getDeclaredField(name);
                field.setAccessible(true);
                zeros.put(field, Array.get(Array.newInstance(field.getType(), 1), 0));
            }
            method = statics.hasInitializer() ? owner.getDeclaredMethod(Statics.INITIALIZER) : null;
            if (method != null) {
                method.setAccessible(true);
            }
        }

        void repeat() throws IllegalAccessException, InvocationTargetException {
            for (Map.Entry<Field, Object> zero : zeros.entrySet()) {
                zero.getKey().set(null, zero.getValue());
            }
            if (method != null) {
                method.invoke(null);
            }
        }
    }

    private static final class Loader extends ClassLoader {
        private final Map<String, byte[]> classes;

        Loader(Map<String, byte[]> classes, ClassLoader parent) {
            super(parent);
            this.classes = classes;
        }

        /** Looks here first, which saves an exception from the parent for each class. */
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve)
                throws ClassNotFoundException {
            byte[] bytes = classes.get(name);
            if (bytes == null) {
                return Class.forName(name, false, name.startsWith("java.") ? null : getParent());
            }
            Class<?> loaded = findLoadedClass(name);
            return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
        }
    }
}
