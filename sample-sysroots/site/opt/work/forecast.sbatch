#!/bin/bash
#SBATCH --ntasks=1
module purge
module load weather
module load plot

forecast input.nc
plot output.nc
