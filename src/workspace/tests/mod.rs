mod discovery;
mod saving;
mod settings;
