import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;

/** Inspects a class's constant pool, and points its exits, clocks and file streams at stand-ins. */
final class ClassFile {
    /** These patterns are matched against {@code class.member:descriptor}. */
    private static final Pattern ALLOWED = Pattern.compile(String.join("|",
            "\\[.*", "DissentLane.*", "java/lang/(?!System|Runtime\\.|Class\\.)[\\w$]+\\..*",
            "java/lang/System\\.(in|out|err|set(In|Out|Err)|exit|arraycopy|currentTimeMillis"
                    + "|nanoTime|lineSeparator|getProperty|getenv|identityHashCode|gc):.*",
            "java/lang/Runtime\\.(getRuntime|\\w+Memory|availableProcessors|gc):.*",
            "java/lang/Class\\.(desiredAssertionStatus|get(Simple)?Name|getComponentType"
                    + "|isArray|isInstance|cast):.*",
            "java/lang/(reflect/Array\\.|runtime/|invoke/(LambdaMetafactory|StringConcat)).*",
            "java/(util|math|text|nio|nio/charset)/[\\w$]+\\..*",
            "java/util/(function|stream|regex|random|concurrent/atomic|concurrent/locks)/.*",
            "java/util/concurrent/(Concurrent|CopyOnWrite|ThreadLocalRandom|TimeUnit).*",
            "kotlin/(?!io/(Files|path)|concurrent|reflect|coroutines|time|system).*",
            "java/io/(?!File|RandomAccessFile|Console|Object).*",
            "java/io/File(Descriptor\\.(in|out|err):|NotFound|\\.(<init>|exists):).*"));
    private static final Pattern REFUSED = Pattern.compile(String.join("|",
            "java/lang/(Process|ClassLoader|ThreadGroup|Module|Package|Security|IO\\.).*",
            "java/util/(Timer|TimeZone|ServiceLoader|ResourceBundle|\\w*Calendar|Date\\.<init>:\\(\\)).*",
            "DissentLane.*\\.(getChannel:|getFD:|<init>:\\(.*Z\\)).*",
            "java/.*\\.(intern|parallel\\w*|allocateDirect):.*",
            ".*\\.(setDaemon|setDefaultUncaughtExceptionHandler|activeCount|getAllStackTraces"
                    + "|ofVirtual|ofPlatform|startVirtualThread):.*"));
    /** Only a tool is given files. */
    private static final Pattern OPENS_FILES = Pattern.compile(String.join("|",
            "java/io/File(Reader|Writer)?\\.(?!<init>:\\(Ljava/io/FileDescriptor).*",
            "java/nio/file/(Files|Paths?)\\..*", "kotlin/io/(Files|path).*",
            "java/(io/Print\\w+|util/Formatter)\\.<init>:\\(Ljava/(lang/String|io/File);.*",
            "java/util/Scanner\\.<init>:\\(Ljava/io/File;.*"));
    private static final Pattern STOOD_IN_FOR =
            Pattern.compile("java/lang/System\\.(exit|currentTimeMillis|nanoTime):.*");
    private static final Pattern DRAWS = Pattern.compile(String.join("|",
            "java/util/\\w*Random\\.<init>:\\(\\)V", "java/util/(random/|UUID|concurrent/ThreadLocalRandom).*",
            "java/lang/\\w*Math\\.random:.*", "java/util/Collections\\.shuffle:\\(Ljava/util/List;\\)V",
            "java/lang/System\\.identityHashCode:.*", "kotlin/.*([Rr]andom|shuffle).*"));
    private static final int UTF8 = 1;
    private static final int CLASS = 7;
    private static final int FIELD = 9;
    private static final int INTERFACE_METHOD = 11;
    /** The length of each kind of constant but UTF8, by its tag. */
    private static final int[] LENGTHS =
            {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};

    final byte[] rewritten;
    boolean faithful = true;
    final Statics statics;
    boolean usesThreads;
    boolean draws;
    private final String[] texts;
    private final ByteBuffer[] constants;

    ClassFile(byte[] bytes, Map<String, Path> ownClasses) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(bytes));
        byte[] version = read(in, 8);
        int count = in.readUnsignedShort();
        int[] tags = new int[count];
        texts = new String[count];
        constants = new ByteBuffer[count];
        for (int i = 1; i < count; i += LENGTHS[tags[i]] == 8 ? 2 : 1) {
            tags[i] = in.readUnsignedByte();
            if (tags[i] == UTF8) {
                texts[i] = in.readUTF()
                        .replaceAll("java/io/File(Input|Output)Stream", "DissentLane\\$$1");
                usesThreads |= texts[i].matches("java/.*(Thread|concurrent/locks).*");
                // These would be the server's own streams.
                faithful &= !(DissentLane.IS_TOOL && texts[i].startsWith("/dev/"));
            } else {
                constants[i] = ByteBuffer.wrap(read(in, LENGTHS[tags[i]]));
            }
        }
        byte[] rest = read(in, in.available());
        String[] members = new String[count];

        ByteArrayOutputStream result = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(result);
        out.write(version);
        out.writeShort(count + 3);
        for (int i = 1; i < count; i++) {
            if (tags[i] >= FIELD && tags[i] <= INTERFACE_METHOD) {
                members[i] = inspect(constants[i], ownClasses, count + 1);
            }
            if (tags[i] == UTF8) {
                out.writeByte(UTF8);
                out.writeUTF(texts[i]);
            } else if (constants[i] != null) {
                out.writeByte(tags[i]);
                out.write(constants[i].array());
            }
        }
        out.writeByte(UTF8);
        out.writeUTF("DissentLane");
        out.writeByte(CLASS);
        out.writeShort(count);
        out.writeByte(UTF8);
        out.writeUTF(Statics.INITIALIZER);
        String name = texts[constants[ByteBuffer.wrap(rest).getChar(2)].getChar(0)];
        statics = new Statics(name, result.toByteArray(), rest, texts, members, count + 2);
        out.write(rest);
        rewritten = result.toByteArray();
    }

    static byte[] read(DataInputStream in, int length) throws IOException {
        byte[] bytes = new byte[length];
        in.readFully(bytes);
        return bytes;
    }

    private String inspect(ByteBuffer reference, Map<String, Path> ownClasses, int laneClass) {
        String owner = texts[constants[reference.getChar(0)].getChar(0)];
        ByteBuffer nameAndType = constants[reference.getChar(2)];
        String member =
                owner + "." + texts[nameAndType.getChar(0)] + ":" + texts[nameAndType.getChar(2)];
        boolean isKnown = ownClasses.containsKey(owner) || ALLOWED.matcher(member).matches();
        boolean opensFiles = OPENS_FILES.matcher(member).matches()
                && !member.matches("java/io/File\\.(<init>|exists):.*");
        faithful &= (opensFiles ? DissentLane.IS_TOOL : isKnown) && !REFUSED.matcher(member).matches();
        draws |= DRAWS.matcher(member).matches();
        if (STOOD_IN_FOR.matcher(member).matches()) {
            reference.putChar(0, (char) laneClass);
        }
        return member;
    }
}
