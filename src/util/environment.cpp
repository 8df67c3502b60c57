#include "util/environment.hpp"

#include <cstdlib>

extern char** environ;  // NOLINT(readability-redundant-declaration): not every libc declares it

namespace okstra {

std::string environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

Strings environment_with(const Variables& changes) {
  Strings entries;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    std::string text = *entry;
    if (!changes.contains(text.substr(0, text.find('=')))) {
      entries.push_back(std::move(text));
    }
  }
  for (const auto& [name, value] : changes) {
    if (value) {
      entries.push_back(name + '=' + *value);
    }
  }
  return entries;
}

}  // namespace okstra
