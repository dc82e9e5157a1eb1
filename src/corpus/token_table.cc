#include "corpus/token_table.h"

#include <bit>
#include <new>
#include <utility>

#include "base/pages.h"

namespace w2v {

static_assert(std::endian::native == std::endian::little);

constinit const std::array<TokenTable::Key, sizeof(TokenTable::Key) + 1> TokenTable::kMasks =
    []() noexcept {
      std::array<Key, sizeof(Key) + 1> masks{};
      for (size_t length = 0; length < sizeof(Key); ++length) {
        const __uint128_t mask = (__uint128_t{1} << 8 * length) - 1;
        masks[length] = {static_cast<uint64_t>(mask), static_cast<uint64_t>(mask >> 64)};
      }
      return masks;
    }();

TokenTable::Slot& TokenTable::Probe(Key key) {
  for (size_t at = key.hash() >> shift_;; at = (at + 1) & (slots_.size() - 1)) {
    if (slots_[at].key == key || slots_[at].key.high == 0) return slots_[at];
  }
}

TokenTable::Entry& TokenTable::FindElsewhere(std::string_view token, Key key) {
  if (key.is_long()) return long_tokens_[absl::string_view(token.data(), token.size())];
  Slot* slot = &Probe(key);
  if (slot->key == key) {
    // The more frequent of two tokens gets the slot where they are looked for first.
    Slot& home = slots_[key.hash() >> shift_];
    if (slot->entry.occurrences <= 2 * home.entry.occurrences) return slot->entry;
    std::swap(*slot, home);
    return home.entry;
  }
  if (++used_ > slots_.size() / 4 * 3) {
    Resize(64 - shift_ + 1);
    slot = &Probe(key);
  }
  slot->key = key;
  return slot->entry;
}

void TokenTable::Resize(int bits) {
  std::shared_ptr<void> pages = AllocatePages(sizeof(Slot) << bits);
  if (!pages) throw std::bad_alloc();
  pages_.swap(pages);
  const std::span<Slot> old =
      std::exchange(slots_, {static_cast<Slot*>(pages_.get()), size_t{1} << bits});
  shift_ = 64 - bits;
  for (const Slot& slot : old) {
    if (slot.key.high != 0) Probe(slot.key) = slot;
  }
}

}  // namespace w2v
