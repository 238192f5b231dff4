// The memory of the solution's object.
#include <cstdlib>
#include <new>

namespace dissent {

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

}  // namespace dissent
