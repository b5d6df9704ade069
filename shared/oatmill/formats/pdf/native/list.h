/* Lists that grow, and an index that finds their items by a hash.

   Running out of memory ends the worker, as it does within PDFium, and its parent reports the page. */
#pragma once

#include <stdint.h>
#include <stdlib.h>

typedef struct { char *data; size_t bytes, room; } List;

#define ITEMS(list, Type) ((Type *)(void *)(list).data)
#define COUNT(list, Type) ((int)((list).bytes / sizeof(Type)))
#define LAST(list, Type) (ITEMS(list, Type)[COUNT(list, Type) - 1])
/* Adds an item, and gives it to be assigned. Earlier items may move. */
#define ADD(list, Type) (*(Type *)grow(&(list), sizeof(Type)))

static inline void *grow(List *list, size_t bytes) {
    if (list->bytes + bytes > list->room || !list->data) {
        list->room = 2 * (list->bytes + bytes) + 1024;
        if (list->room > INT32_MAX || !(list->data = realloc(list->data, list->room))) abort();
    }
    list->bytes += bytes;
    return list->data + list->bytes - bytes;
}

static inline void release(List *list) {
    free(list->data);
    *list = (List){0};
}

/* Each slot holds an item's position plus one, or 0. It never fills, since it has twice the room asked for. */
typedef struct { int *slots; uint64_t mask; } Index;

static inline Index new_index(int items) {
    uint64_t size = 16;
    while (size < 2 * (uint64_t)items) size *= 2;
    Index index = {calloc(size, sizeof(int)), size - 1};
    if (!index.slots) abort();
    return index;
}

static inline uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 32;
}

/* Finds the slot of the item, at position `item`, for which `is_same` holds, or else an empty one. */
#define FIND(slot, index, hash, item, is_same) \
    for (uint64_t probe_ = (hash);; probe_++) { \
        slot = &(index).slots[probe_ & (index).mask]; \
        int item = *slot - 1; \
        if (item < 0 || (is_same)) break; \
    }
