FROM python:3.12-slim
WORKDIR /app
COPY . .
RUN pip install --no-cache-dir . && useradd assistant && mkdir data && chown assistant data
USER assistant
VOLUME /app/data
EXPOSE 8000
CMD ["python", "-m", "assistant", "--host", "0.0.0.0"]
