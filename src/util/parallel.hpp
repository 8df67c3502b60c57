#pragma once

#include <cstddef>
#include <functional>

namespace okstra {

/// Calls `work` with each number below `count`, on this thread and on others: up to `most_threads`
/// in all, and no more than there are cores. An exception ends all the work, and is thrown on.
void for_each_in_parallel(std::size_t count, std::size_t most_threads,
                          const std::function<void(std::size_t)>& work);

}  // namespace okstra
