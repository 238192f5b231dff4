import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * How a class's static fields can be made as new. Loading it again always works, but its code then
 * starts in the interpreter for each input. So where it makes no difference, the class stays, and
 * its initializer becomes a method that is called before each run.
 */
final class Statics {
    static final String INITIALIZER = "dissent$initialize";
    private static final String CLINIT = "<clinit>:()V";
    private static final int SYNTHETIC = 0x1000;
    private static final int ENUM = 0x4000;
    private static final int GETSTATIC = 0xb2;
    private static final int INVOKEDYNAMIC = 0xba;

    /** The fields to clear before the initializer is called. */
    final List<String> variables = new ArrayList<>();
    /** The class file with that method, and with no final variables. */
    final byte[] repeatable;
    private final String name;
    private final String[] texts;
    private final String[] members;
    private final int classFlags;
    private final Map<String, ByteBuffer> code = new HashMap<>();
    private boolean hasOnlyConstants = true;

    /** {@code members} has each {@code class.member:descriptor} at its place in the constant pool. */
    Statics(String name, byte[] pool, byte[] rest, String[] texts, String[] members, int newName) {
        this.name = name;
        this.texts = texts;
        this.members = members;
        ByteBuffer body = ByteBuffer.wrap(rest.clone());
        classFlags = body.getChar(0);
        body.position(8 + 2 * body.getChar(6));
        for (int fields = body.getChar(); fields > 0; fields--) {
            readField(body);
        }
        for (int methods = body.getChar(); methods > 0; methods--) {
            int start = body.position();
            String method = texts[body.getChar(start + 2)] + ":" + texts[body.getChar(start + 4)];
            ByteBuffer attribute = attributes(body).get("Code");
            if (attribute != null) {
                code.put(method, part(attribute, 8, attribute.getInt(4)));
            }
            if (method.equals(CLINIT)) {
                body.putChar(start + 2, (char) newName);
            }
        }
        repeatable = ByteBuffer.allocate(pool.length + rest.length).put(pool).put(body.array()).array();
    }

    private void readField(ByteBuffer body) {
        int start = body.position();
        int flags = body.getChar(start);
        boolean isConstant = attributes(body).containsKey("ConstantValue");
        if (!Modifier.isStatic(flags)) {
            boolean isValue = texts[body.getChar(start + 4)].matches(".|Ljava/lang/String;");
            hasOnlyConstants &= Modifier.isFinal(flags) && isValue;
        } else if (!isConstant) {
            hasOnlyConstants &= (flags & (SYNTHETIC | ENUM)) != 0;
            variables.add(texts[body.getChar(start + 2)]);
            body.putChar(start, (char) (flags & ~Modifier.FINAL));
        }
    }

    /** Of the field or method at the buffer's position, which moves past it. */
    private Map<String, ByteBuffer> attributes(ByteBuffer body) {
        Map<String, ByteBuffer> attributes = new HashMap<>();
        body.position(body.position() + 6);
        for (int count = body.getChar(); count > 0; count--) {
            String kind = texts[body.getChar()];
            int length = body.getInt();
            attributes.put(kind, part(body, body.position(), length));
            body.position(body.position() + length);
        }
        return attributes;
    }

    private static ByteBuffer part(ByteBuffer whole, int start, int length) {
        return ByteBuffer.wrap(whole.array(), whole.arrayOffset() + start, length).slice();
    }

    boolean hasInitializer() {
        return code.containsKey(CLINIT);
    }

    /** As are a plain enum, and the table that javac makes for a switch on one. */
    boolean areConstant() {
        boolean isMade = (classFlags & (SYNTHETIC | ENUM)) != 0 && hasOnlyConstants;
        return variables.isEmpty() && !hasInitializer()
                || isMade && ((classFlags & SYNTHETIC) != 0 || keepsToItself(CLINIT, new HashSet<>()));
    }

    /** The main class is initialized first. For any other, it must not matter when that happens. */
    boolean areRepeatable(boolean isMainClass) {
        return (classFlags & (Modifier.INTERFACE | ENUM)) == 0
                && (isMainClass || keepsToItself(CLINIT, new HashSet<>()));
    }

    /** Every byte is taken for an instruction, which can only err towards false. */
    private boolean keepsToItself(String method, Set<String> seen) {
        ByteBuffer bytes = code.get(method);
        if (bytes == null || !seen.add(method)) {
            return bytes != null || method.equals(CLINIT);
        }
        for (int at = 0; at + 2 < bytes.limit(); at++) {
            int operation = bytes.get(at) & 0xff;
            int index = bytes.getChar(at + 1);
            if (operation < GETSTATIC || operation > INVOKEDYNAMIC || index >= members.length) {
                continue;
            }
            if (operation == INVOKEDYNAMIC || members[index] != null && !isOwnAffair(members[index], seen)) {
                return false;
            }
        }
        return true;
    }

    private boolean isOwnAffair(String member, Set<String> seen) {
        if (!member.startsWith(name + ".")) {
            return member.matches("(\\[|java/(lang|util|math)/(?!System|Thread|Locale)).*");
        }
        String own = member.substring(name.length() + 1);
        return !own.contains("(") || keepsToItself(own, seen);
    }
}
