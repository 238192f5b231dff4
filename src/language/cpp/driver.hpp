// Calls a function-style C++ solution. It comes before the solution, out of reach of its macros.
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#define DISSENT_QUOTED(text) #text
#define DISSENT_SYMBOL(prefix, name) DISSENT_QUOTED(prefix) name

namespace dissent {

// <unistd.h> would take names such as `link` and `pipe` from the solution.
extern "C" long dissent_read(int, void*, std::size_t) __asm__(
    DISSENT_SYMBOL(__USER_LABEL_PREFIX__, "read"));
extern "C" long dissent_write(int, const void*, std::size_t) __asm__(
    DISSENT_SYMBOL(__USER_LABEL_PREFIX__, "write"));

[[noreturn]] inline void fail(const std::string& message) {
    std::fprintf(stderr, "dissent: %s\n", message.c_str());
    std::exit(1);
}

template <std::size_t I, class Signature>
struct Nth;
template <class First, class... Rest>
struct Nth<0, void(First, Rest...)> {
    using type = First;
};
template <std::size_t I, class First, class... Rest>
struct Nth<I, void(First, Rest...)> : Nth<I - 1, void(Rest...)> {};
template <class Signature, std::size_t I>
using Parameter = typename Nth<I, Signature>::type;
template <class Signature, std::size_t I>
using Value = std::remove_cv_t<std::remove_reference_t<Parameter<Signature, I>>>;

template <template <class> class Use, class T, class = void>
constexpr bool supports = false;
template <template <class> class Use, class T>
constexpr bool supports<Use, T, std::void_t<Use<T>>> = true;
template <class T>
using Growing = decltype(std::declval<T&>().push_back(std::declval<typename T::value_type>()));
template <class T>
using Keyed = typename T::key_type;
template <class T>
using Reserving = decltype(std::declval<T&>().reserve(0));
template <class T>
using Viewing = decltype(T(std::declval<typename T::value_type*>(), std::size_t{}));
template <class T>
using Paired = typename T::second_type;
template <class T>
using Linking = decltype(std::declval<T&>()->next);
template <class T>
using Branching = decltype(std::declval<T&>()->left);
template <class T>
using Item = std::decay_t<decltype(*std::begin(std::declval<T&>()))>;

template <class T>
constexpr bool is_number = std::is_arithmetic_v<T> || std::is_same_v<T, __int128>;

// What is inside all the lists of an argument. A cyclic list says where its last node points, and
// a node which one it is of those that were made.
enum class Leaf { integer, real, text, linked, cyclic, binary, node, table };

class Input;
template <class Node>
void read_table(Input& input, Node*& root);

class Input {
public:
    long long number() { return number_from(byte()); }

    // Rank counts the levels of lists, and a string is a list of characters.
    template <int Rank, Leaf Kind, class T>
    void argument(const char* argument_name, T& value) {
        name = argument_name;
        fill<Rank, Kind>(value);
    }

    // The nodes of this call's lists and trees.
    std::vector<void*> made;

private:
    template <class Node>
    friend void read_table(Input& input, Node*& root);

    char byte() {
        if (next == end) {
            next = 0;
            end = dissent_read(0, buffer, sizeof buffer);
            if (end <= 0) fail("the arguments ended early");
        }
        return buffer[next++];
    }

    long long number_from(char digit) {
        const bool negative = digit == '-';
        unsigned long long size = 0;
        for (digit = negative ? byte() : digit; digit != '\n'; digit = byte()) {
            size = size * 10 + static_cast<unsigned>(digit - '0');
        }
        return static_cast<long long>(negative ? 0 - size : size);
    }

    double real() {
        std::string line;
        for (char digit = byte(); digit != '\n'; digit = byte()) line += digit;
        return std::strtod(line.c_str(), nullptr);
    }

    [[noreturn]] void misfit(const char* what, long long value) const {
        fail(std::string("`") + name + "` has the " + what + " " + std::to_string(value) +
             ", which does not fit the type of its parameter");
    }

    template <class T>
    T narrowed(long long given) const {
        const T value = static_cast<T>(given);
        const bool kept = static_cast<__int128>(value) == given;
        if (!kept && !std::is_floating_point_v<T>) misfit("value", given);
        return value;
    }

    // The solution may delete a node, and its own kind of node may have no constructor.
    template <class Node>
    Node* new_node(long long given) const {
        const auto value = narrowed<decltype(Node::val)>(given);
        constexpr bool takes_value = std::is_constructible_v<Node, decltype(value)>;
        if constexpr (std::is_aggregate_v<Node> || !takes_value) {
            Node* const node = new Node();
            node->val = value;
            return node;
        } else {
            return new Node(value);
        }
    }

    template <class Node>
    void fill_linked(Node*& head, bool has_cycle) {
        using Own = std::remove_const_t<Node>;
        Own *first = nullptr, **last = &first;
        for (long long left = number(); left > 0; --left) {
            made.push_back(*last = new_node<Own>(number()));
            last = &(*last)->next;
        }
        long long place = has_cycle ? number() : -1;
        *last = nullptr;
        Own* target = place < 0 ? nullptr : first;
        for (; target != nullptr && place > 0; --place) target = target->next;
        *last = target;
        head = first;
    }

    template <class Node>
    void fill_binary(Node*& root) {
        using Own = std::remove_const_t<Node>;
        const auto length = static_cast<std::size_t>(number());
        Own* top = nullptr;
        std::vector<Own**> slots;
        slots.reserve(2 * length + 1);
        slots.push_back(&top);
        for (std::size_t i = 0; i < length; ++i) {
            const char first = byte();
            const long long value = number_from(first);
            if (first == 'n') continue;
            Own* const node = *slots[i] = new_node<Own>(value);
            made.push_back(node);
            node->left = node->right = nullptr;
            slots.insert(slots.end(), {&node->left, &node->right});
        }
        root = top;
    }

    template <int Rank, Leaf Kind, class T>
    void fill(T& value) {
        if constexpr (Rank > 0) {
            fill_items<Rank - 1, Kind>(value, static_cast<std::size_t>(number()));
            if constexpr (Kind == Leaf::text && Rank == 1) byte();
        } else if constexpr (Kind == Leaf::linked || Kind == Leaf::cyclic) {
            static_assert(supports<Linking, T>, "a parameter's type does not match input.spec");
            fill_linked(value, Kind == Leaf::cyclic);
        } else if constexpr (Kind == Leaf::binary) {
            static_assert(supports<Branching, T>, "a parameter's type does not match input.spec");
            fill_binary(value);
        } else if constexpr (Kind == Leaf::node) {
            value = static_cast<T>(made[static_cast<std::size_t>(number())]);
        } else if constexpr (Kind == Leaf::table) {
            read_table(*this, value);
        } else if constexpr (Kind == Leaf::real) {
            static_assert(std::is_floating_point_v<T>, "a real number needs a double parameter");
            value = static_cast<T>(real());
        } else {
            static_assert(is_number<T>, "a parameter's type does not match input.spec");
            value = Kind == Leaf::text ? static_cast<T>(byte()) : narrowed<T>(number());
        }
    }

    template <int Rank, Leaf Kind, class T>
    void fill_items(T& list, std::size_t length) {
        const auto require = [&](bool fits) {
            if (!fits) misfit("length", static_cast<long long>(length));
        };
        if constexpr (is_number<T>) {
            static_assert(Kind == Leaf::text && Rank == 0,
                          "a parameter's type does not match input.spec");
            require(length == 1);
            fill<Rank, Kind>(list);
        } else if constexpr (supports<Growing, T> || supports<Keyed, T>) {
            if constexpr (supports<Reserving, T>) list.reserve(length);
            while (length-- > 0) {
                typename T::value_type item{};
                fill<Rank, Kind>(item);
                list.insert(list.end(), std::move(item));
            }
        } else if constexpr (supports<Paired, T>) {
            require(length == 2);
            fill<Rank, Kind>(list.first);
            fill<Rank, Kind>(list.second);
        } else if constexpr (std::is_pointer_v<T>) {
            list = allocate<Rank, Kind, std::remove_cv_t<std::remove_pointer_t<T>>>(length);
        } else if constexpr (supports<Viewing, T> && !std::is_aggregate_v<T>) {
            list = T(allocate<Rank, Kind, typename T::value_type>(length), length);
        } else {
            // A C array may have room to spare; a std::array may not.
            require(std::is_array_v<T> ? length <= std::size(list) : length == std::size(list));
            for (std::size_t i = 0; i < length; ++i) fill<Rank, Kind>(list[i]);
        }
    }

    // The items stay reachable to the end, so that a sanitizer sees no leak.
    template <int Rank, Leaf Kind, class T>
    T* allocate(std::size_t length) {
        static auto* const kept = new std::vector<T*>;
        T* const items = kept->emplace_back(new T[length + (Kind == Leaf::text && Rank == 0)]{});
        for (std::size_t i = 0; i < length; ++i) fill<Rank, Kind>(items[i]);
        return items;
    }

    const char* name = "";
    long next = 0, end = 0;
    char buffer[1024];
};

inline void put_string(std::string& out, const std::string& text) {
    out += '"';
    for (const char letter : text) {
        if (letter == '"' || letter == '\\') out += '\\';
        if (static_cast<unsigned char>(letter) >= ' ') {
            out += letter;
        } else {
            out += letter < 16 ? "\\u000" : "\\u001";
            out += "0123456789abcdef"[letter % 16];
        }
    }
    out += '"';
}

inline void put_double(std::string& out, double value) {
    if (!__builtin_isfinite(value)) fail("the function returned " + std::to_string(value));
    char text[32];
    for (int digits = 15; digits <= 17; ++digits) {
        std::snprintf(text, sizeof text, "%.*g", digits, value);
        if (std::strtod(text, nullptr) == value) break;
    }
    out += text;
    if (std::string(text).find_first_of(".e") == std::string::npos) out += ".0";
}

template <class T>
constexpr bool holds_characters() {
    if constexpr (supports<Item, T>) return std::is_same_v<Item<T>, char>;
    return false;
}

template <class Node>
void put_linked(std::string& out, const Node* node);
template <class Node>
void put_binary(std::string& out, const Node* root);

// Writes a value as what it is, so that a result of the wrong type never looks right.
template <int Depth, bool Double, class T>
void put(std::string& out, const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        out += value ? "true" : "false";
    } else if constexpr (std::is_same_v<T, char>) {
        put_string(out, std::string(1, value));
    } else if constexpr (std::is_floating_point_v<T> || (Double && is_number<T>)) {
        put_double(out, static_cast<double>(value));
    } else if constexpr (std::is_same_v<T, __int128>) {
        if (value != static_cast<long long>(value)) fail("the result does not fit in 64 bits");
        out += std::to_string(static_cast<long long>(value));
    } else if constexpr (is_number<T>) {
        char digits[24];
        out.append(digits, std::to_chars(digits, digits + sizeof digits, +value).ptr);
    } else if constexpr (supports<Branching, T>) {
        put_binary(out, value);
    } else if constexpr (supports<Linking, T>) {
        put_linked(out, value);
    } else if constexpr (std::is_convertible_v<T, const char*>) {
        put_string(out, value);
    } else if constexpr (supports<Paired, T>) {
        put<Depth - 1, Double>(out += '[', value.first);
        put<Depth - 1, Double>(out += ',', value.second);
        out += ']';
    } else if constexpr (std::is_same_v<T, std::string> || (Depth <= 0 && holds_characters<T>())) {
        put_string(out, std::string(std::begin(value), std::end(value)));
    } else {
        static_assert(supports<Item, T>, "the result must be a number, a string or a list");
        const char* separator = "";
        out += '[';
        for (const auto& item : value) {
            put<Depth - 1, Double>(out += std::exchange(separator, ","), item);
        }
        out += ']';
    }
}

// A cycle shows when a walk meets its mark, which moves up at every power of two.
template <class Node>
void put_linked(std::string& out, const Node* node) {
    const Node* mark = nullptr;
    out += '[';
    for (std::size_t count = 1; node != nullptr; node = node->next, ++count) {
        if (node == mark) fail("the function gave a list that has a cycle");
        if ((count & (count - 1)) == 0) mark = node;
        put<0, false>(out += count > 1 ? "," : "", node->val);
    }
    out += ']';
}

template <class Node>
std::size_t count_nodes(const Node* node, const Node* mark, std::size_t depth) {
    if (node == nullptr) return 0;
    if (node == mark) fail("the function gave a tree that has a cycle");
    if ((depth & (depth - 1)) == 0) mark = node;
    const std::size_t on_the_left = count_nodes<Node>(node->left, mark, depth + 1);
    return 1 + on_the_left + count_nodes<Node>(node->right, mark, depth + 1);
}

template <class Node>
void put_binary(std::string& out, const Node* root) {
    std::size_t unwritten = count_nodes<Node>(root, nullptr, 1);
    std::vector<const Node*> level_order{root};
    out += '[';
    for (std::size_t i = 0; unwritten > 0; ++i) {
        out += i > 0 ? "," : "";
        if (const Node* const node = level_order[i]) {
            put<0, false>(out, node->val);
            level_order.insert(level_order.end(), {node->left, node->right});
            --unwritten;
        } else {
            out += "null";
        }
    }
    out += ']';
}

template <class Node>
void put_value(std::string& out, const Node* node) {
    if (node == nullptr) {
        out += "null";
    } else {
        put<0, false>(out, node->val);
    }
}

inline void send(const std::string& frame) {
    for (std::size_t sent = 0; sent < frame.size();) {
        const long count = dissent_write(1, frame.data() + sent, frame.size() - sent);
        if (count <= 0) fail("the result could not be written");
        sent += static_cast<std::size_t>(count);
    }
}

// Defined after the solution, whose classes name it as a friend.
struct Caller {
    static void call(Input& input, std::string& frame);
};

}  // namespace dissent

int main() {
    // Unbuffered, debugging output survives a crash.
    std::fflush(stdout);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    std::cout << std::unitbuf;
    dissent::Input input;
    std::string frame;
    frame.reserve(128);
    for (long long calls = input.number(); calls > 0; --calls) {
        input.made.clear();
        dissent::Caller::call(input, frame = "\036dissent:");
        dissent::send(frame += '\n');
    }
}
