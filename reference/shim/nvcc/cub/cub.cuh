#pragma once

#include "../cub_arrangements.hpp"
#include "../cub_collectives.hpp"
