"""The versions that stored results are checked against."""

VERSION = "0.2.0.dev0"

# The layout of an output folder and of the JSON and Parquet files in it.
FORMAT_VERSION = 1

# Raise when reading, segmentation or features change: archives are then measured again.
MEASURE_VERSION = 3

# Raise when ranking, the bundled model, selection or an output changes: archives are then ranked
# and written again, from the features they already hold.
METHOD_VERSION = 3
