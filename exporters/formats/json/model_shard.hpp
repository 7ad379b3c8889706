#pragma once

#include <cstdint>

#include "exporters/reader/export_source.hpp"

namespace fitgrid {

// A site's light data has a shard in pieces: a head, with what holds on all devices, and parts.
enum class ShardPiece : std::uint8_t { whole, head, part };

// models/{slug}.json: all that the model's pages show, on the selected devices.
void append_model_shard(const Dimensions& dimensions, const Selection& selection,
                        const ModelBlock& block, TextBuffer& out,
                        ShardPiece piece = ShardPiece::whole);

}  // namespace fitgrid
