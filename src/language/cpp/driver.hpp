// Calls a function-style C++ solution. It comes before the solution, out of reach of its macros.
#ifdef DISSENT_SUPPLY_HEADERS
#include <algorithm>
#include <array>
#include <bitset>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstring>
#include <deque>
#include <functional>
#include <iomanip>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <optional>
#include <queue>
#include <random>
#include <set>
#include <sstream>
#include <stack>
#include <unordered_map>
#include <unordered_set>
#endif
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <new>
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
using Item = std::decay_t<decltype(*std::begin(std::declval<T&>()))>;

template <class T>
constexpr bool is_number = std::is_arithmetic_v<T> || std::is_same_v<T, __int128>;

class Input {
public:
    long long number() {
        char digit = byte();
        const bool negative = digit == '-';
        unsigned long long size = 0;
        for (digit = negative ? byte() : digit; digit != '\n'; digit = byte()) {
            size = size * 10 + static_cast<unsigned>(digit - '0');
        }
        return static_cast<long long>(negative ? 0 - size : size);
    }

    // Rank counts the levels of lists, and a string is a list of characters.
    template <int Rank, bool Text, class T>
    void argument(const char* argument_name, T& value) {
        name = argument_name;
        fill<Rank, Text>(value);
    }

private:
    char byte() {
        if (next == end) {
            next = 0;
            end = dissent_read(0, buffer, sizeof buffer);
            if (end <= 0) fail("the arguments ended early");
        }
        return buffer[next++];
    }

    [[noreturn]] void misfit(const char* what, long long value) const {
        fail(std::string("`") + name + "` has the " + what + " " + std::to_string(value) +
             ", which does not fit the type of its parameter");
    }

    template <int Rank, bool Text, class T>
    void fill(T& value) {
        if constexpr (Rank == 0) {
            static_assert(is_number<T>, "a parameter's type does not match input.spec");
            if constexpr (Text) {
                value = static_cast<T>(byte());
            } else {
                const long long given = number();
                value = static_cast<T>(given);
                const bool kept = static_cast<__int128>(value) == given;
                if (!kept && !std::is_floating_point_v<T>) misfit("value", given);
            }
        } else {
            fill_items<Rank - 1, Text>(value, static_cast<std::size_t>(number()));
            if constexpr (Text && Rank == 1) byte();
        }
    }

    template <int Rank, bool Text, class T>
    void fill_items(T& list, std::size_t length) {
        const auto require = [&](bool fits) {
            if (!fits) misfit("length", static_cast<long long>(length));
        };
        if constexpr (is_number<T>) {
            static_assert(Text && Rank == 0, "a parameter's type does not match input.spec");
            require(length == 1);
            fill<Rank, Text>(list);
        } else if constexpr (supports<Growing, T> || supports<Keyed, T>) {
            if constexpr (supports<Reserving, T>) list.reserve(length);
            while (length-- > 0) {
                typename T::value_type item{};
                fill<Rank, Text>(item);
                list.insert(list.end(), std::move(item));
            }
        } else if constexpr (supports<Paired, T>) {
            require(length == 2);
            fill<Rank, Text>(list.first);
            fill<Rank, Text>(list.second);
        } else if constexpr (std::is_pointer_v<T>) {
            list = allocate<Rank, Text, std::remove_cv_t<std::remove_pointer_t<T>>>(length);
        } else if constexpr (supports<Viewing, T> && !std::is_aggregate_v<T>) {
            list = T(allocate<Rank, Text, typename T::value_type>(length), length);
        } else {
            // A C array may have room to spare; a std::array may not.
            require(std::is_array_v<T> ? length <= std::size(list) : length == std::size(list));
            for (std::size_t i = 0; i < length; ++i) fill<Rank, Text>(list[i]);
        }
    }

    // The items stay reachable to the end, so that a sanitizer sees no leak.
    template <int Rank, bool Text, class T>
    T* allocate(std::size_t length) {
        static auto* const kept = new std::vector<T*>;
        T* const items = kept->emplace_back(new T[length + (Text && Rank == 0)]{});
        for (std::size_t i = 0; i < length; ++i) fill<Rank, Text>(items[i]);
        return items;
    }

    const char* name = "";
    long next = 0, end = 0;
    char buffer[1024];
};

// Zeroed like a global, but only the pages that the solution touches take up memory.
template <class T>
class Object {
    void* const block = std::calloc(sizeof(T) + alignof(T), 1);

public:
    void* const address =
        static_cast<char*>(block) + -reinterpret_cast<std::size_t>(block) % alignof(T);

    Object() {
        if (block == nullptr) throw std::bad_alloc();
    }
    ~Object() {
        get()->~T();
        std::free(block);
    }
    T* get() const {
        // Keeps the compiler from treating members with no initializer as undefined.
        __asm__ volatile("" : : "r"(address) : "memory");
        return static_cast<T*>(address);
    }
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
        out += std::to_string(value);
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

template <int Depth, bool Double, class T>
void reply(const T& result) {
    std::string frame = "\036dissent:";
    put<Depth, Double>(frame, result);
    frame += '\n';
    for (std::size_t sent = 0; sent < frame.size();) {
        const long count = dissent_write(1, frame.data() + sent, frame.size() - sent);
        if (count <= 0) fail("the result could not be written");
        sent += static_cast<std::size_t>(count);
    }
}

// Defined after the solution, whose classes name it as a friend.
struct Caller {
    static void call(Input& input);
};

}  // namespace dissent

int main() {
    // Unbuffered, debugging output survives a crash.
    std::fflush(stdout);
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    std::cout << std::unitbuf;
    dissent::Input input;
    for (long long calls = input.number(); calls > 0; --calls) dissent::Caller::call(input);
}
