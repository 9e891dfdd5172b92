depends_on("netcdf/4.9")
prepend_path("PATH", "/opt/apps/weather/4.5/bin")
prepend_path("LD_LIBRARY_PATH", "/opt/apps/weather/4.5/lib")
