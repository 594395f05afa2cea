#include "parallel/list/key_store.hpp"

#include <numeric>

#include "tests/support/helpers.hpp"

namespace nqueens::test {

TEST_CASE("a key store holds its stated capacity and reports overflow") {
  parallel::KeyStore store(1e6, 5000, 2, 100);
  const auto keys_per_writer =
      static_cast<std::size_t>(store.get_key_capacity() / 3 - store.get_max_padding()) / 2;
  std::vector<std::uint64_t> keys(4 * keys_per_writer);
  std::ranges::iota(keys | std::views::reverse, 0);
  for (const std::size_t count : {2 * keys_per_writer, keys_per_writer}) {
    store.reset_buckets(3);
    for (int writer_index = 0; writer_index < 2; ++writer_index) {
      parallel::KeyStore::Writer writer(store);
      for (const std::uint32_t bucket : {0, 1, 2})
        writer.add_keys(std::vector(count, bucket),
                        &keys[keys.size() - (writer_index + 1) * count]);
    }
    REQUIRE(store.has_overflowed() == (count > keys_per_writer));
  }
  store.build_index();
  std::vector<std::uint64_t> buffer;
  std::vector<std::uint64_t> scratch;
  store.sort_bucket(1, buffer, scratch);
  REQUIRE(store.get_bucket_size(1) == 2 * keys_per_writer);
  std::vector<std::uint64_t> copied_keys(40);
  store.copy_keys(1, 7, copied_keys);
  CHECK(copied_keys == std::vector(keys.rbegin() + 7, keys.rbegin() + 47));
}

TEST_CASE("a key store's capacity uses over 97% of its byte budget without exceeding it") {
  const double capacity = parallel::KeyStore(8e6, 1e9, 1, 1e5).get_key_capacity();
  CHECK(capacity < 1e6);
  CHECK(capacity > 0.97e6);
}

}  // namespace nqueens::test
