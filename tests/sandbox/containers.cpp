// Standard containers with constructors that run before the game does.
#include <algorithm>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

namespace {
std::map<std::string, int> counts = {{"first", 1}};
std::unordered_map<int, std::unique_ptr<std::vector<int>>> buckets;
} // namespace

extern "C" int tally(int value) {
    auto &bucket = buckets[value % 7];
    if (!bucket || bucket->size() > 20) bucket = std::make_unique<std::vector<int>>();
    bucket->push_back(value);
    std::sort(bucket->begin(), bucket->end());
    return ++counts[std::to_string(value % 13)] + counts.at("first") + bucket->front();
}
