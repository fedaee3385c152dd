// checker.h: checks the heap's invariants, for -XX:+VerifyHeap.
#pragma once

// In a pause, outside a collection. A fault is fatal; `when` goes into the message.
void heap_check(const char *when);
