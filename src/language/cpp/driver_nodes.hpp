// Reads and writes LeetCode's `Node` as a table. DISSENT_FIELDS visits each field of `node`.
#ifdef DISSENT_FIELDS
#include <unordered_map>

namespace dissent {

template <class Node>
inline std::vector<Node*> given_nodes;

template <class Node>
void read_table(Input& input, Node*& root) {
    auto& nodes = given_nodes<Node>;
    nodes.resize(static_cast<std::size_t>(input.number()));
    for (auto& node : nodes) node = input.new_node<Node>(0);
    const auto link = [&]() -> Node* {
        const long long place = input.number();
        return place < 0 ? nullptr : nodes[static_cast<std::size_t>(place)];
    };
    const auto visit = [&](auto& field) {
        using Field = std::remove_reference_t<decltype(field)>;
        if constexpr (is_number<Field>) {
            field = input.narrowed<Field>(input.number());
        } else if constexpr (std::is_pointer_v<Field>) {
            field = link();
        } else {
            for (long long left = input.number(); left > 0; --left) field.push_back(link());
        }
    };
    for (Node* const node : nodes) {
        DISSENT_FIELDS;
    }
    root = nodes.empty() ? nullptr : nodes[0];
}

// Only the argument of a copy is listed, as any other may have been deleted.
template <class Node>
void put_table(std::string& out, const char* word, bool is_copy, Node* root) {
    std::vector<Node*> nodes;
    std::unordered_map<Node*, long long> places{{nullptr, -1}};
    const auto place_of = [&](Node* node) {
        const auto [at, is_new] = places.emplace(node, static_cast<long long>(nodes.size()));
        if (is_new) nodes.push_back(node);
        return at->second;
    };
    const auto number = [&](auto value) { (out += ' ') += std::to_string(value); };
    const auto visit = [&](const auto& field) {
        using Field = std::decay_t<decltype(field)>;
        if constexpr (is_number<Field>) {
            number(+field);
        } else if constexpr (std::is_pointer_v<Field>) {
            number(place_of(field));
        } else {
            number(field.size());
            for (Node* const link : field) number(place_of(link));
        }
    };
    if (is_copy) {
        for (Node* const node : given_nodes<Node>) place_of(node);
    }
    (out += '@') += word;
    number(nodes.size());
    number(place_of(root));
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        Node* const node = nodes[i];
        DISSENT_FIELDS;
    }
}

}  // namespace dissent
#endif
