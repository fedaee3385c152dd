#include "gc/parallel/forwarding.h"
#include "gc/cards.h"
#include "gc/workers.h"

enum {
    BASES_SHIFT = REF_SHIFT + BLOCK_SHIFT - 2,
    REGION_BLOCKS = REGION_WORDS / BLOCK_WORDS,
    DEAD_SPACE_DIVISOR = 256, // of the live words below fixed_end
};

typedef struct {
    uint32_t live_words, growth;
    uint32_t target; // where its first live word goes
    bool is_planned;
} Summary;

Forwarding forwarding;
static Summary summaries[REGION_LIMIT];
static bool is_irregular[REGION_LIMIT];
static RefList anchors; // in rising order
static Claims claims;

static size_t first_word(uint32_t region) { return (size_t)region << REGION_REF_SHIFT; }

static uint32_t count_bits(Bitmap bitmap, uint32_t region) {
    const uint64_t *blocks = &bitmap.blocks[first_word(region) >> BLOCK_SHIFT];
    uint32_t count = 0;
    for (uint32_t i = 0; i < REGION_BLOCKS; i++)
        count += (uint32_t)__builtin_popcountll(blocks[i]);
    return count;
}

static void count_task(UNUSED uint32_t worker) {
    for (uint32_t region; claims_take(&claims, &region);) {
        summaries[region] = (Summary){0};
        if (regions.kinds[region] != REGION_FREE)
            summaries[region].live_words = count_bits(marks.live, region);
        if (marks.has_growth[region])
            summaries[region].growth = count_bits(marks.grows, region);
        is_irregular[region] = marks.has_growth[region];
    }
}

// How many anchors are at or below `word`.
static uint32_t anchors_up_to(size_t word) {
    uint32_t low = 0, high = anchors.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (anchors.items[middle].bits <= word)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t forwarding_next_anchor(size_t word) {
    uint32_t next = anchors_up_to(word);
    return next < anchors.count ? anchors.items[next].bits : forwarding_end();
}

static uint32_t words_before(size_t word) {
    return bitmap_count_before(marks.live, word) + bitmap_count_before(marks.grows, word);
}

uint32_t forward_irregular(uint32_t word) {
    uint32_t count = anchors_up_to(word), anchor = count ? anchors.items[count - 1].bits : 0;
    if (anchor >> BLOCK_SHIFT == word >> BLOCK_SHIFT)
        return anchor + words_before(word) - words_before(anchor);
    return forwarding.bases[word >> BLOCK_SHIFT] + words_before(word);
}

// Word by word, for a block that has an anchor, or an object that might grow unless it turns out not to move.
static size_t plan_block_slowly(size_t start, size_t target) {
    for (size_t word = start; word < start + BLOCK_WORDS; word++) {
        if (forwarding_next_anchor(word - 1) == word)
            target = word;
        if (target == word && bitmap_test(marks.grows, word))
            marks.grows.blocks[word >> BLOCK_SHIFT] &= ~word_bit(word);
        target += (size_t)bitmap_test(marks.live, word) + bitmap_test(marks.grows, word);
    }
    return target;
}

// Fills in the region's bases, and returns where the next region's words go.
static size_t plan_region(uint32_t region) {
    size_t target = summaries[region].target, anchor = forwarding_next_anchor(first_word(region) - 1);
    for (size_t word = first_word(region); word < first_word(region + 1); word += BLOCK_WORDS) {
        size_t block = word >> BLOCK_SHIFT;
        forwarding.bases[block] = (uint32_t)target;
        uint64_t grows = is_irregular[region] ? marks.grows.blocks[block] : 0;
        if (UNLIKELY(anchor < word + BLOCK_WORDS || (grows && word - target < BLOCK_WORDS))) {
            target = plan_block_slowly(word, target);
            anchor = forwarding_next_anchor(word + BLOCK_WORDS - 1);
        } else {
            target += (size_t)(__builtin_popcountll(marks.live.blocks[block]) + __builtin_popcountll(grows));
        }
    }
    summaries[region].is_planned = true;
    return target;
}

static void plan_task(UNUSED uint32_t worker) {
    for (uint32_t region; claims_take(&claims, &region);)
        if (summaries[region].live_words && !summaries[region].is_planned)
            plan_region(region);
}

// The live object that holds a landmark word, or else the next one.
static size_t object_from_landmark(size_t word) {
    if (bitmap_test(marks.live, word))
        return card_objects[card_of(ref_object((Ref){(uint32_t)word}))].bits;
    return forwarding_next_live(word);
}

static size_t object_words(size_t word) { return object_size(ref_object((Ref){(uint32_t)word})) / OBJECT_ALIGNMENT; }

// Takes the longest stretch of regions, from the first, that is nearly all live. Returns its dead words.
static size_t choose_fixed_end(bool allows_dead_space) {
    size_t live = 0, dead = 0, fixed_dead = 0, end = first_word(regions.first);
    for (uint32_t region = regions.first; region < regions.end && allows_dead_space; region++) {
        live += summaries[region].live_words;
        dead += REGION_WORDS - summaries[region].live_words;
        if (dead <= live / DEAD_SPACE_DIVISOR && summaries[region].live_words >= REGION_WORDS / 8)
            end = first_word(region + 1), fixed_dead = dead;
    }
    size_t crossing = end < forwarding_end() ? object_from_landmark(end) : end;
    forwarding.fixed_end = (uint32_t)(crossing < end ? crossing + object_words(crossing) : end);
    return fixed_dead;
}

static int compare_refs(const void *a, const void *b) {
    uint32_t first = ((const Ref *)a)->bits, second = ((const Ref *)b)->bits;
    return (first > second) - (first < second);
}

static void collect_anchors(void) {
    anchors.count = 0;
    LIST_PUSH(anchors, (Ref){forwarding.fixed_end});
    for (uint32_t i = 0; i < pinned_objects.count; i++)
        if (pinned_objects.items[i].bits > forwarding.fixed_end)
            LIST_PUSH(anchors, pinned_objects.items[i]);
    qsort(anchors.items, anchors.count, sizeof(Ref), compare_refs);
    for (uint32_t i = forwarding.fixed_end % REGION_WORDS ? 0 : 1; i < anchors.count; i++)
        is_irregular[anchors.items[i].bits >> REGION_REF_SHIFT] = true;
}

// One addition for each region. The few whose outcome depends on their contents are planned on the way.
static void sum_regions(void) {
    size_t target = first_word(regions.first);
    for (uint32_t region = regions.first; region < regions.end; region++) {
        Summary *summary = &summaries[region];
        summary->target = (uint32_t)target;
        if (first_word(region + 1) <= forwarding.fixed_end) {
            target = first_word(region + 1);
            summary->is_planned = true;
        } else if (forwarding_next_anchor(first_word(region) - 1) < first_word(region + 1) ||
                   first_word(region) - target < summary->growth) {
            target = plan_region(region);
        } else {
            target += summary->live_words + summary->growth;
        }
    }
}

size_t forwarding_compute(uint32_t worker_count, bool allows_dead_space) {
    if (!forwarding.bases)
        forwarding =
            (Forwarding){.bases = side_table_reserve(BASES_SHIFT), .live = marks.live, .is_irregular = is_irregular};
    claims = (Claims){regions.first, regions.end};
    workers_run(worker_count, count_task);
    size_t dead_words = choose_fixed_end(allows_dead_space);
    collect_anchors();
    forwarding.is_identity = forwarding_next_live(forwarding.fixed_end) == forwarding_end();
    sum_regions();
    claims = (Claims){regions.first, regions.end};
    workers_run(worker_count, plan_task);
    return dead_words;
}

bool forwarding_leaves_alone(uint32_t region) {
    return forwarding.is_identity && summaries[region].live_words == REGION_WORDS &&
           regions.kinds[region] == REGION_OLD;
}

void forwarding_trim(void) { side_table_trim(forwarding.bases, BASES_SHIFT); }

size_t forwarding_next_live(size_t word) {
    while (word < forwarding_end()) {
        size_t end = align_up(word + 1, REGION_WORDS);
        word = summaries[word >> REGION_REF_SHIFT].live_words ? bitmap_next(marks.live, word, end) : end;
        if (word < end)
            return word;
    }
    return forwarding_end();
}

// The last landmark that goes to `target` or below.
static size_t landmark_before(size_t target) {
    uint32_t low = regions.first, high = regions.end;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(summaries[middle].target <= target ? &low : &high) = middle;
    }
    size_t word = first_word(low);
    while (summaries[low].live_words && word + LANDMARK_WORDS < first_word(low + 1) &&
           forward(word + LANDMARK_WORDS) <= target)
        word += LANDMARK_WORDS;
    return word;
}

size_t forwarding_first_beyond(size_t target) {
    size_t word = object_from_landmark(landmark_before(target));
    while (word < forwarding_end()) {
        size_t words = object_words(word), start = forward(word);
        if (start + words + (start != word && bitmap_test(marks.grows, word)) > target)
            break;
        word = forwarding_next_live(word + words);
    }
    return word;
}
