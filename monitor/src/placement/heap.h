/* Vertices by gain, the largest first, where a gain may change. */
#ifndef HEAP_H
#define HEAP_H

#include <stdint.h>

typedef struct {
  int size;
  int *vertex;
  int *position; /* of each vertex that is in it */
  const int64_t *gain;
} Heap;

static inline void heap_put(Heap *heap, int v, int at) {
  heap->vertex[at] = v;
  heap->position[v] = at;
}

/* Moves v to where its gain belongs. It passes its equals, so that moves stay near the latest one. */
static inline void heap_settle(Heap *heap, int v) {
  const int64_t *gain = heap->gain;
  int at = heap->position[v];
  for (; at > 0 && gain[heap->vertex[(at - 1) / 2]] <= gain[v]; at = (at - 1) / 2)
    heap_put(heap, heap->vertex[(at - 1) / 2], at);
  for (int child; (child = 2 * at + 1) < heap->size; at = child) {
    if (child + 1 < heap->size && gain[heap->vertex[child + 1]] > gain[heap->vertex[child]]) child++;
    if (gain[heap->vertex[child]] <= gain[v]) break;
    heap_put(heap, heap->vertex[child], at);
  }
  heap_put(heap, v, at);
}

static inline void heap_push(Heap *heap, int v) {
  heap->position[v] = heap->size++;
  heap_settle(heap, v);
}

static inline int heap_pop(Heap *heap) {
  int top = heap->vertex[0], last = heap->vertex[--heap->size];
  if (heap->size > 0) {
    heap->position[last] = 0;
    heap_settle(heap, last);
  }
  return top;
}

#endif
