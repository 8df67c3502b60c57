#include "support/source_tree.hpp"

namespace okstra {

Path source_tree() {
  return Path(OKSTRA_EXAMPLES).parent_path().parent_path();
}

}  // namespace okstra
