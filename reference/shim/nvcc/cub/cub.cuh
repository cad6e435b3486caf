#pragma once

#include "../cub_collectives.hpp"
