"""The recipe of the mortality models: records with outcomes in, a model file out."""
