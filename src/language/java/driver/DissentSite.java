package dissent;

import java.util.Objects;

/** The classes that LeetCode gives to every Java solution. One of the solution's own wins. */
public final class DissentSite {
    private DissentSite() {}

    public static class ListNode {
        public int val;
        public ListNode next;

        public ListNode() {}

        public ListNode(int val) {
            this(val, null);
        }

        public ListNode(int val, ListNode next) {
            this.val = val;
            this.next = next;
        }
    }

    public static class TreeNode {
        public int val;
        public TreeNode left;
        public TreeNode right;

        public TreeNode() {}

        public TreeNode(int val) {
            this(val, null, null);
        }

        public TreeNode(int val, TreeNode left, TreeNode right) {
            this.val = val;
            this.left = left;
            this.right = right;
        }
    }

    public static class Pair<K, V> {
        private final K key;
        private final V value;

        public Pair(K key, V value) {
            this.key = key;
            this.value = value;
        }

        public K getKey() {
            return key;
        }

        public V getValue() {
            return value;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Pair
                    && Objects.equals(key, ((Pair<?, ?>) other).key)
                    && Objects.equals(value, ((Pair<?, ?>) other).value);
        }

        @Override
        public int hashCode() {
            return 31 * Objects.hashCode(key) + Objects.hashCode(value);
        }

        @Override
        public String toString() {
            return key + "=" + value;
        }
    }
}
