//! LeetCode's `struct Node`, and the functions that read and write it. A list of links has its
//! length in a field of its own, such as `numNeighbors`.

use crate::language::function::each_field;
use crate::spec::NodeClass;

pub fn definition(class: NodeClass) -> String {
    let fields = ["int $;", "_Bool $;", "struct Node* $;", "int num$^; struct Node** $;"];
    format!("struct Node {{ {} }};\n", each_field(class, " ", fields))
}

/// `node` is the type, which the solution may have defined.
pub fn converters(class: NodeClass, node: &str) -> String {
    let number = "DISSENT_READ_INTEGER(node->$);";
    let links = "node->$ = dissent_allocate(node->num$^ = dissent_integer(), sizeof node);\n\
                 for (int at = 0; at < node->num$^; ++at) node->$[at] = dissent_link();";
    let read = each_field(class, "\n", [number, number, "node->$ = dissent_link();", links]);
    let (number, link) =
        ("dissent_put_field(node->$);", "dissent_put_field(dissent_place_of(node->$));");
    let links = "dissent_put_field(node->num$^);\n\
                 for (int at = 0; at < node->num$^; ++at) dissent_put_field(dissent_place_of(node->$[at]));";
    let put = each_field(class, "\n", [number, number, link, links]);
    let each = format!(
        "for (size_t i = 0; i < dissent_table.count; ++i) {{\n{node}* const node = dissent_table.nodes[i];"
    );
    // Only the argument of a copy stays listed, as any other may have been freed.
    let clear = if class.is_copied() { "" } else { "dissent_clear_table();" };
    format!(
        "static inline void* dissent_nodes(void) {{\ndissent_start_table(sizeof({node}));\n\
         {each}\n{read}\n}}\nreturn dissent_table.count > 0 ? dissent_table.nodes[0] : NULL;\n}}\n\
         static inline void dissent_put_nodes({node}* root) {{\n{clear}\ndissent_put(\"@{}\");\n\
         dissent_put_field(dissent_table.count);\ndissent_put_field(dissent_place_of(root));\n\
         {each}\n{put}\n}}\ndissent_clear_table();\n}}\n",
        class.word()
    )
}
