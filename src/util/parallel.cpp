#include "util/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <thread>
#include <vector>

namespace okstra {

void for_each_in_parallel(std::size_t count, std::size_t most_threads,
                          const std::function<void(std::size_t)>& work) {
  // Beyond this, the threads only wait for the file system's locks.
  constexpr std::size_t most_that_help = 8;
  std::atomic<std::size_t> next = 0;
  const auto take_work = [&] {
    try {
      for (auto index = next++; index < count; index = next++) {
        work(index);
      }
    } catch (...) {
      next = count;
      throw;
    }
  };
  const auto threads =
      std::min({most_threads, most_that_help, std::size_t{std::thread::hardware_concurrency()}});
  std::vector<std::future<void>> helpers;
  while (helpers.size() + 1 < threads) {
    helpers.push_back(std::async(std::launch::async, take_work));
  }
  take_work();
  for (auto& helper : helpers) {
    helper.get();
  }
}

}  // namespace okstra
