# As in the exercise, the two start in the same set of the cache, so that tiles on the diagonal evict each other.
        .data   0x10100000
A:      .space  17408
B:      .space  17408
