#pragma once

// All of it that a kernel can use is in the prelude.
