#pragma once

#include <string>
#include <unordered_map>

namespace okstra {

/// Follows thousands of links in a few folders, as those of a PATH are, far more quickly than
/// fs::weakly_canonical() does. It resolves each folder once, and so misses later changes to them.
class LinkResolver {
 public:
  /// The real folder that an absolute path leads to, or that holds what it leads to. Empty if it
  /// leads nowhere.
  std::string folder_at(std::string path);

 private:
  const std::string& real_folder(const std::string& path);

  std::unordered_map<std::string, std::string> real_folders_;
};

}  // namespace okstra
