#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace okstra {

namespace fs = std::filesystem;
using Path = fs::path;

/// An owned file descriptor, which no child process inherits.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number, std::string name = {})
      : number_(number), name_(std::move(name)) {}
  Descriptor(Descriptor&& other) noexcept
      : number_(std::exchange(other.number_, -1)), name_(std::move(other.name_)) {}
  Descriptor& operator=(Descriptor&& other) noexcept;
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() { close(); }

  /// `flags` are those of open(2). With O_CREAT, missing parent folders are made too.
  static Descriptor open(const Path& path, int flags);

  [[nodiscard]] int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

  /// Reads to the end, and refuses more than `limit` bytes.
  [[nodiscard]] std::string read_all(std::size_t limit) const;
  void write_all(std::string_view bytes) const;
  void sync() const;
  /// From now on no read or write waits.
  void make_non_blocking() const;
  /// Discards what a non-blocking one has to read.
  void drain() const;
  void close();

 private:
  int number_ = -1;
  std::string name_;
};

struct Pipe {
  Descriptor reader;
  Descriptor writer;

  static Pipe open();
};

}  // namespace okstra
