#include "util/link_resolver.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <filesystem>

namespace okstra {

std::string LinkResolver::folder_at(std::string path) {
  constexpr int most_links = 40;
  for (int links = 0; links < most_links; ++links) {
    const auto folder = path.substr(0, path.rfind('/') + 1);
    std::array<char, PATH_MAX> target;
    if (const auto size = ::readlink(path.c_str(), target.data(), target.size()); size > 0) {
      path = target[0] == '/' ? "" : folder;
      path.append(target.data(), static_cast<std::size_t>(size));
    } else if (struct stat status{}; ::stat(path.c_str(), &status) == 0) {
      return real_folder(S_ISDIR(status.st_mode) ? path : folder);
    } else {
      break;
    }
  }
  return "";
}

const std::string& LinkResolver::real_folder(const std::string& path) {
  const auto [known, is_new] = real_folders_.try_emplace(path);
  if (std::error_code unreadable; is_new) {
    known->second = std::filesystem::canonical(path, unreadable);
  }
  return known->second;
}

}  // namespace okstra
