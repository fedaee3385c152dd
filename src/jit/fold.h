// fold.h: local rules that simplify a node as it is emitted. Each rule is exact, and only ever simplifies, so folding
// ends.
#pragma once

#include "jit/emit.h"

// Returns a node that has the same value, or NULL after putting this one in its usual form and setting its stamp.
Node *fold(Emitter *e, Node *node);
// An equivalent comparison, with any constant second.
Comparison fold_comparison(Emitter *e, Comparison c);
// The bounds of an i32 operation, from those of its inputs. Sets NODE_NO_OVERFLOW where that follows.
Stamp fold_range(const Block *block, Node *node);
// Whether the node divides an integer by a constant, which division_expand does without dividing.
bool division_can_expand(const Node *node);
Node *division_expand(Emitter *e, const Node *node);
