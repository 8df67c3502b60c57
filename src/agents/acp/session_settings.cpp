#include "agents/acp/session_settings.hpp"

namespace okstra::agents::acp {
namespace {

std::vector<Selector::Choice> choices_in(const Value& list, std::string_view id_key) {
  std::vector<Selector::Choice> choices;
  for (const auto& item : list.items()) {
    const bool is_group = item.has("options");
    for (const auto& choice : is_group ? item["options"].items() : Value::List{item}) {
      choices.push_back({choice[id_key].text(), choice["name"].text()});
    }
  }
  return choices;
}

}  // namespace

std::optional<std::string> Selector::find(std::string_view wanted) const {
  for (const auto part : {&Choice::id, &Choice::name}) {
    if (const auto found = std::ranges::find(choices, wanted, part); found != choices.end()) {
      return found->id;
    }
  }
  return std::nullopt;
}

std::optional<Selector> selector_in(const Value& session, std::string_view category) {
  for (const auto& option : session["configOptions"].items()) {
    if (option[option["category"].is_text() ? "category" : "id"].text() == category) {
      return Selector{.method = "session/set_config_option",
                      .params = Value::object({{"configId", option["id"]}}),
                      .key = "value",
                      .current = option["currentValue"].text(),
                      .choices = choices_in(option["options"], "value")};
    }
  }
  if (const auto& models = session["models"]; category == "model" && models.is_map()) {
    return Selector{.method = "session/set_model",
                    .key = "modelId",
                    .current = models["currentModelId"].text(),
                    .choices = choices_in(models["availableModels"], "modelId")};
  }
  if (const auto& modes = session["modes"]; category == "mode" && modes.is_map()) {
    return Selector{.method = "session/set_mode",
                    .key = "modeId",
                    .current = modes["currentModeId"].text(),
                    .choices = choices_in(modes["availableModes"], "id")};
  }
  return std::nullopt;
}

}  // namespace okstra::agents::acp
