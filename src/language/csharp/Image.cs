using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Reflection.Emit;
using System.Reflection.Metadata;
using System.Reflection.Metadata.Ecma335;
using System.Reflection.PortableExecutable;
using System.Text.RegularExpressions;

/// <summary>Inspects a program's code, and patches it for a lane. Members are known by their tokens.</summary>
sealed class Image
{
    // The library's state cannot be renewed, so a program may use only the parts that have none,
    // or whose state the lane restores. These are matched against `Namespace.Type::member`.
    static readonly Regex Allowed = new(@"^(Array::|System\.(\w+::|Collections\.|Linq\.|Numerics\.|Text\.|Buffers\."
        + @"|Runtime\.(CompilerServices|Intrinsics)\.|Runtime\.InteropServices\.(Collections|Memory)Marshal::"
        + @"|Diagnostics\.(Stopwatch|Debug|Trace|UnreachableException)::"
        + @"|Globalization\.CultureInfo::get_InvariantCulture"
        + @"|IO\.((Stream|Text|String|Binary)(Reader|Writer)|(Buffered|Memory)?Stream|\w+Exception)::"
        + @"|Threading\.(Thread::(\.ctor|Start|Join)$|(Parameterized)?ThreadStart::|Monitor::|Interlocked::)))");
    static readonly Regex Refused = new(@"^System\.(App\w+::|Delegate::(Create|Dynamic)|Buffers\.\w+Pool::"
        + @"|Console::(?!Read(Line)?$|Write|OpenStandard|Set(In|Out|Error)$|get_(In|Out|Error)$)"
        + @"|Environment::(?!Exit$|get_(NewLine|TickCount|CurrentManagedThreadId)|GetEnvironmentVariable)"
        + @"|Type::(?!GetTypeFromHandle|op_|get_Is)|GC::(?!Collect|KeepAlive|Allocate)|String::(Is)?Intern"
        + @"|Linq\.Parallel|Runtime\.CompilerServices\.Async|Text\.Encoding::Register)");
    /// <summary>Only a tool is given files.</summary>
    static readonly Regex Files = new(@"^System\.IO\.(File::((Read|Write|Append)\w+|Open\w*|Create(Text)?$|Exists)"
        + @"|FileStream::|Path::(Combine|Join))");
    /// <summary>What a static initialiser cannot do early without changing what the program does.</summary>
    static readonly Regex Effect = new(@"^System\.(Console::(?!OpenStandard)|IO\.\w+::(?!\.ctor|set_)|Threading\.|Environment::Exit)");
    static readonly Regex Chance = new(@"^System\.(Random|DateTime\w*|Guid|Diagnostics\.Stopwatch)::|::get_TickCount");
    static readonly Regex Hash = new(@"^System\.(HashCode::|(Object|String)::GetHashCode)");
    static readonly Dictionary<short, OperandType> Operands = typeof(OpCodes).GetFields()
        .Select(field => (OpCode)field.GetValue(null)).ToDictionary(code => code.Value, code => code.OperandType);

    public readonly byte[] Bytes;
    public readonly List<int> Statics = [], Initialisers = [];
    public bool IsFaithful { get; private set; } = true;
    public bool UsesChance { get; private set; }
    /// <summary>Whether zeroing the statics and running the initialisers, in any order, gives a new program.</summary>
    public bool CanReset { get; private set; } = true;

    readonly PEReader file;
    readonly MetadataReader metadata;
    readonly Dictionary<string, int> standIns = [];
    /// <summary>The fields and methods that each method names.</summary>
    readonly Dictionary<EntityHandle, List<EntityHandle>> uses = [];

    public Image(byte[] original)
    {
        Bytes = (byte[])original.Clone();
        file = new PEReader(new System.IO.MemoryStream(original));
        metadata = file.GetMetadataReader();
        foreach (MethodDefinitionHandle handle in metadata.MethodDefinitions)
        {
            MethodDefinition method = metadata.GetMethodDefinition(handle);
            if (NameOf(method.GetDeclaringType()) == "Dissent.StandIns")
            {
                standIns[metadata.GetString(method.Name)] = MetadataTokens.GetToken(handle);
            }
        }
        // The function driver reflects, but only on the solution, and keeps no state.
        var own = metadata.TypeDefinitions.Where(type => !NameOf(type).StartsWith("Dissent.")).ToList();
        own.ForEach(InspectType);
        foreach (int token in Initialisers) CanReset &= StandsAlone(MetadataTokens.MethodDefinitionHandle(token));
    }

    /// <summary>A nested type goes by the type around it, and a generic one by its bare name.</summary>
    string NameOf(EntityHandle type)
    {
        string Join(StringHandle space, StringHandle name) =>
            metadata.GetString(space) + "." + metadata.GetString(name).Split('`')[0];
        switch (type.Kind)
        {
            case HandleKind.TypeDefinition:
                TypeDefinition own = metadata.GetTypeDefinition((TypeDefinitionHandle)type);
                return own.IsNested ? NameOf(own.GetDeclaringType()) : Join(own.Namespace, own.Name);
            case HandleKind.TypeReference:
                TypeReference other = metadata.GetTypeReference((TypeReferenceHandle)type);
                bool isNested = other.ResolutionScope.Kind == HandleKind.TypeReference;
                return isNested ? NameOf(other.ResolutionScope) : Join(other.Namespace, other.Name);
            default:
                return "Array";
        }
    }

    /// <summary>The type that declares a member, without its type arguments.</summary>
    EntityHandle OwnerOf(MemberReference member)
    {
        if (member.Parent.Kind != HandleKind.TypeSpecification) return member.Parent;
        BlobReader blob = metadata.GetBlobReader(metadata.GetTypeSpecification((TypeSpecificationHandle)member.Parent).Signature);
        if (blob.ReadSignatureTypeCode() != SignatureTypeCode.GenericTypeInstance) return member.Parent;
        blob.ReadByte();
        return blob.ReadTypeHandle();
    }

    /// <summary>Null for a member of the program's own.</summary>
    string LibraryName(EntityHandle handle)
    {
        if (handle.Kind != HandleKind.MemberReference) return null;
        MemberReference member = metadata.GetMemberReference((MemberReferenceHandle)handle);
        EntityHandle owner = OwnerOf(member);
        return owner.Kind == HandleKind.TypeDefinition ? null : NameOf(owner) + "::" + metadata.GetString(member.Name);
    }

    /// <summary>The compiler's own statics hold only constants and cached delegates.</summary>
    bool IsGenerated(TypeDefinition type) =>
        metadata.GetString(type.Name).StartsWith('<') && !metadata.GetString(type.Name).Contains(">F");

    void InspectType(TypeDefinitionHandle handle)
    {
        TypeDefinition type = metadata.GetTypeDefinition(handle);
        int before = Statics.Count + Initialisers.Count;
        foreach (FieldDefinitionHandle field in type.GetFields().Where(IsState))
        {
            Statics.Add(MetadataTokens.GetToken(field));
            // The JIT would take a `static readonly` value for a constant.
            int row = metadata.GetTableRowSize(TableIndex.Field) * (MetadataTokens.GetRowNumber(field) - 1);
            int flags = file.PEHeaders.MetadataStartOffset + metadata.GetTableMetadataOffset(TableIndex.Field) + row;
            Bytes[flags] &= unchecked((byte)~FieldAttributes.InitOnly);
        }
        foreach (MethodDefinitionHandle own in type.GetMethods())
        {
            MethodDefinition method = metadata.GetMethodDefinition(own);
            string name = metadata.GetString(method.Name);
            IsFaithful &= name != "Finalize" && !method.Attributes.HasFlag(MethodAttributes.PinvokeImpl);
            IsFaithful &= name != ".cctor" || metadata.GetString(type.Name) != "<Module>";
            if (name == ".cctor" && !IsGenerated(type)) Initialisers.Add(MetadataTokens.GetToken(own));
            uses[own] = method.RelativeVirtualAddress == 0 ? [] : InspectCode(method.RelativeVirtualAddress);
            // A process has one seed for its hashes. That is harmless only in keys of the library's tables.
            IsFaithful &= name == "GetHashCode" || !uses[own].Any(used => Hash.IsMatch(LibraryName(used) ?? ""));
        }
        // A generic type has statics for each of its instances, which cannot be listed.
        CanReset &= type.GetGenericParameters().Count == 0 || Statics.Count + Initialisers.Count == before;
    }

    bool IsState(FieldDefinitionHandle handle)
    {
        FieldDefinition field = metadata.GetFieldDefinition(handle);
        return (field.Attributes & (FieldAttributes.Static | FieldAttributes.Literal)) == FieldAttributes.Static
            && !IsGenerated(metadata.GetTypeDefinition(field.GetDeclaringType()));
    }

    List<EntityHandle> InspectCode(int address)
    {
        SectionHeader section = file.PEHeaders.SectionHeaders[file.PEHeaders.GetContainingSectionIndex(address)];
        int at = address - section.VirtualAddress + section.PointerToRawData;
        const int TinyHeader = 2;
        at += (Bytes[at] & 3) == TinyHeader ? 1 : 12;
        List<EntityHandle> named = [];
        for (int end = at + file.GetMethodBody(address).GetILReader().Length; at < end;)
        {
            short code = Bytes[at++];
            if (code == OpCodes.Prefix1.Value) code = (short)(code << 8 | Bytes[at++]);
            if (Operands[code] is OperandType.InlineField or OperandType.InlineMethod) named.Add(InspectUse(code, at));
            at += Operands[code] switch
            {
                OperandType.InlineNone => 0,
                OperandType.ShortInlineBrTarget or OperandType.ShortInlineI or OperandType.ShortInlineVar => 1,
                OperandType.InlineVar => 2,
                OperandType.InlineI8 or OperandType.InlineR => 8,
                OperandType.InlineSwitch => 4 + 4 * BitConverter.ToInt32(Bytes, at),
                _ => 4,
            };
        }
        return named;
    }

    EntityHandle InspectUse(short code, int at)
    {
        EntityHandle used = MetadataTokens.EntityHandle(BitConverter.ToInt32(Bytes, at));
        if (used.Kind == HandleKind.MethodSpecification)
        {
            used = metadata.GetMethodSpecification((MethodSpecificationHandle)used).Method;
        }
        if (LibraryName(used) is not string name) return used;
        bool opensFiles = Files.IsMatch(name) || (name == "System.IO.StreamWriter::.ctor" && TakesPath(used));
        IsFaithful &= opensFiles ? Tool.IsRunning : Allowed.IsMatch(name) && !Refused.IsMatch(name);
        UsesChance |= Chance.IsMatch(name);
        if (standIns.TryGetValue(name[(name.LastIndexOf('.') + 1)..].Replace("::", "_"), out int standIn))
        {
            int parameters = metadata.GetBlobBytes(metadata.GetMemberReference((MemberReferenceHandle)used).Signature)[1];
            IsFaithful &= code == OpCodes.Call.Value || code == OpCodes.Callvirt.Value;
            IsFaithful &= name.EndsWith("Exit") || parameters == 0;
            Bytes[at - 1] = (byte)OpCodes.Call.Value;
            BitConverter.TryWriteBytes(Bytes.AsSpan(at), standIn);
        }
        return used;
    }

    bool TakesPath(EntityHandle constructor)
    {
        const int FirstParameter = 3;
        byte[] signature = metadata.GetBlobBytes(metadata.GetMemberReference((MemberReferenceHandle)constructor).Signature);
        return signature[FirstParameter] == (byte)SignatureTypeCode.String;
    }

    /// <summary>Whether nothing that an initialiser may reach has an effect, or sees another type's statics.</summary>
    bool StandsAlone(MethodDefinitionHandle initialiser)
    {
        TypeDefinitionHandle owner = metadata.GetMethodDefinition(initialiser).GetDeclaringType();
        HashSet<EntityHandle> seen = [];
        bool Harmless(EntityHandle used)
        {
            if (!seen.Add(used)) return true;
            if (LibraryName(used) is string name) return !Effect.IsMatch(name);
            if (used.Kind == HandleKind.FieldDefinition)
            {
                var field = (FieldDefinitionHandle)used;
                return !IsState(field) || metadata.GetFieldDefinition(field).GetDeclaringType() == owner;
            }
            if (used.Kind == HandleKind.MemberReference)
            {
                var generic = (TypeDefinitionHandle)OwnerOf(metadata.GetMemberReference((MemberReferenceHandle)used));
                return metadata.GetTypeDefinition(generic).GetMethods().All(method => Harmless(method));
            }
            // Whoever is handed an object can call its virtual methods.
            TypeDefinition type = metadata.GetTypeDefinition(metadata.GetMethodDefinition((MethodDefinitionHandle)used).GetDeclaringType());
            var virtuals = type.GetMethods().Where(method => metadata.GetMethodDefinition(method).Attributes.HasFlag(MethodAttributes.Virtual));
            return uses.TryGetValue(used, out var named) && named.All(Harmless) && virtuals.All(method => Harmless(method));
        }
        return Harmless(initialiser);
    }
}
