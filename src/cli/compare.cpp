// samebrot compare: whether two pictures, or two folders of them, have the same pixels.
#include "image/compare.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <string>

#include "cli/command.hpp"
#include "cli/console.hpp"
#include "cli/json.hpp"
#include "cli/progress.hpp"
#include "samebrot/error.hpp"
#include "support/output_file.hpp"
#include "support/process.hpp"
#include "support/text.hpp"

namespace samebrot::cli {
namespace {

namespace fs = std::filesystem;

struct Verdict {
  bool same = false;
  std::string text{};
  JsonFields fields{};
};

std::string describe(const ImageComparison& result) {
  const std::string size = fmt::format("{}x{}", result.a.width, result.a.height);
  if (!result.same_size()) {
    return fmt::format("different: {} against {}x{}", size, result.b.width, result.b.height);
  }
  if (result.same()) return fmt::format("same: all {} pixels", size);
  const std::uint64_t pixels = std::uint64_t{result.a.width} * result.a.height;
  return fmt::format(
      "different: {} of {} pixels ({:.3g}%), first at ({}, {}), by up to {:.4g} of 255 (mean "
      "{:.3g})",
      result.differing_pixels, pixels,
      100.0 * static_cast<double>(result.differing_pixels) / static_cast<double>(pixels),
      result.first_x, result.first_y, result.largest_difference, result.mean_difference);
}

JsonFields fields_of(const ImageComparison& result) {
  JsonFields fields{{"/same", result.same()},
                    {"/a/width", std::uint64_t{result.a.width}},
                    {"/a/height", std::uint64_t{result.a.height}},
                    {"/b/width", std::uint64_t{result.b.width}},
                    {"/b/height", std::uint64_t{result.b.height}}};
  if (result.same_size()) fields.emplace_back("/differing_pixels", result.differing_pixels);
  if (result.differing_pixels != 0) {
    add_fields(fields, "",
               {{"/first/x", std::uint64_t{result.first_x}},
                {"/first/y", std::uint64_t{result.first_y}},
                {"/largest_difference", result.largest_difference},
                {"/mean_difference", result.mean_difference}});
  }
  return fields;
}

Progress watch(ProgressBar& bar) {
  return [&bar, &interrupted = catch_interrupts()](double fraction) {
    if (interrupted) throw Cancelled();
    bar.show(fraction);
  };
}

/// Pictures of unlike sizes have no difference picture.
ImageComparison compare_and_draw(const fs::path& a, const fs::path& b, const fs::path& picture) {
  ProgressBar bar;
  if (picture.empty()) return compare_images(a, b, {}, watch(bar));
  OutputFile file(picture);
  const ImageComparison result = compare_images(a, b, file.sink(), watch(bar));
  if (result.same_size()) file.commit();
  return result;
}

void note_picture(Verdict& verdict, const fs::path& picture, std::string_view subject) {
  if (picture.empty()) return;
  verdict.text += fmt::format("{} shows {}\n", path_to_utf8(picture), subject);
  verdict.fields.emplace_back("/diff", path_to_utf8(picture));
}

Verdict judge_images(const fs::path& a, const fs::path& b, const fs::path& picture) {
  const ImageComparison result = compare_and_draw(a, b, picture);
  Verdict verdict{result.same(), describe(result) + '\n', fields_of(result)};
  if (result.same_size()) note_picture(verdict, picture, "the difference");
  return verdict;
}

void list_unpaired(Verdict& verdict, const std::string& pointer, const fs::path& folder,
                   const std::vector<fs::path>& names) {
  JsonList list;
  for (const fs::path& name : names) {
    list.push_back(path_to_utf8(name));
    verdict.text += fmt::format("{}: only in {}\n", list.back(), path_to_utf8(folder));
  }
  verdict.fields.emplace_back(pointer, list);
}

void protect_pairs(const fs::path& folder, const FolderComparison& result,
                   const fs::path& picture) {
  for (const auto& pair : result.pairs) {
    std::error_code ignored;
    if (fs::equivalent(folder / pair.name, picture, ignored)) {
      throw InputError("--diff would replace " + path_to_utf8(folder / pair.name));
    }
  }
}

Verdict judge_folders(const fs::path& a, const fs::path& b, const fs::path& picture) {
  ProgressBar bar;
  const FolderComparison result = compare_folders(a, b, watch(bar));
  bar.clear();
  protect_pairs(a, result, picture);
  protect_pairs(b, result, picture);
  Verdict verdict{result.same()};
  verdict.fields = {{"/same", result.same()},
                    {"/pairs", std::uint64_t{result.pairs.size()}},
                    {"/different", JsonList{}}};
  std::size_t different = 0;
  for (const auto& [name, pair] : result.pairs) {
    if (pair.same()) continue;
    verdict.text += fmt::format("{}: {}\n", path_to_utf8(name), describe(pair));
    const std::string pointer = fmt::format("/different/{}", different++);
    verdict.fields.emplace_back(pointer + "/name", path_to_utf8(name));
    add_fields(verdict.fields, pointer, fields_of(pair));
  }
  list_unpaired(verdict, "/only_in_a", a, result.only_in_a);
  list_unpaired(verdict, "/only_in_b", b, result.only_in_b);
  verdict.text += result.same() ? fmt::format("same: {0} of {0} pairs\n", result.pairs.size())
                                : fmt::format("different: {} of {} pairs, and {} without a pair\n",
                                              different, result.pairs.size(),
                                              result.only_in_a.size() + result.only_in_b.size());

  const auto drawn = std::ranges::find_if(
      result.pairs, [](const auto& pair) { return pair.result.differing_pixels != 0; });
  if (!picture.empty() && drawn != result.pairs.end()) {
    compare_and_draw(a / drawn->name, b / drawn->name, picture);
    note_picture(verdict, picture, "the difference in " + path_to_utf8(drawn->name));
  }
  return verdict;
}

ExitStatus run(const Arguments& arguments) {
  const fs::path a = arguments.path("A");
  const fs::path b = arguments.path("B");
  const fs::path picture = arguments.output_path("--diff");
  arguments.protect("A", "--diff");
  arguments.protect("B", "--diff");
  std::error_code ignored;
  const bool folders = fs::is_directory(a, ignored) || fs::is_directory(b, ignored);
  for (const fs::path& side : {a, b}) {
    if (folders && !fs::is_directory(side, ignored)) {
      throw InputError(path_to_utf8(side) + " is not a folder: compare two PNGs, or two folders");
    }
  }
  const Verdict verdict = folders ? judge_folders(a, b, picture) : judge_images(a, b, picture);
  print(arguments.has("--json") ? to_json(verdict.fields) : verdict.text);
  return verdict.same ? ExitStatus::done : ExitStatus::different;
}

}  // namespace

Command compare_command() {
  return {"compare",
          "Say whether two PNGs, or two folders of them, have the same pixels",
          {{"A", "", "A PNG or a folder", true},
           {"B", "", "Another", true},
           {"--diff", "OUT.png", "Draw the difference; for folders, of the first differing pair"},
           {"--json", "", "Report as JSON"}},
          run};
}

}  // namespace samebrot::cli
