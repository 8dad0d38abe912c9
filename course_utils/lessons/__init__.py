"""The lessons as files: their catalogue, and reading, running and relinking notebooks."""
