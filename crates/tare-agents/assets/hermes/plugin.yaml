name: tare
description: Shrinks what commands print before the model reads it
provides_hooks:
  - transform_tool_result
