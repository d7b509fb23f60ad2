#include "harness/backends/vulkan/draw.hpp"

#include <algorithm>

#include "harness/backends/driver/limits.hpp"
#include "harness/backends/driver/ports.hpp"
#include "harness/backends/vulkan/stages.hpp"

namespace glparity::vulkan {

using driver::require_within;
using runtime::Launch;

namespace {

VkFormat attribute_format(const shader::Type& type) {
  // The formats of 32-bit channels come in threes: unsigned, signed and float.
  const int kind = is_float(type.scalar) ? 2 : is_signed_integer(type.scalar) ? 1 : 0;
  static_assert(VK_FORMAT_R32G32B32A32_SFLOAT == VK_FORMAT_R32_UINT + 11);
  return static_cast<VkFormat>(VK_FORMAT_R32_UINT + (3 * (type.count - 1)) + kind);
}

class Draw {
 public:
  Draw(const runtime::Job& job, const Launch& launch, const Launch* vertex, const std::shared_ptr<Device>& device,
       const shader::Limits& limits)
      : job_(job),
        launch_(launch),
        device_(*device),
        stages_(launch, vertex),
        program_(*device, stages_.shaders),
        bindings_(job, device, limits, program_, stages_.launches),
        area_{{}, launch.drawing ? VkExtent2D{launch.drawing->size[0], launch.drawing->size[1]} : VkExtent2D{1, 1}} {
    require_within(area_.extent.width, "pixels across", device_.limits().maxFramebufferWidth, "maxFramebufferWidth");
    require_within(area_.extent.height, "pixels up", device_.limits().maxFramebufferHeight, "maxFramebufferHeight");
    describe_attributes();
    make_pass();
    make_pipeline();
  }

  std::optional<runtime::StrayStore> run() {
    const std::uint32_t count = !launch_.drawing ? launch_.groups[0] : launch_.groups[0] == 0 ? 0 : 4;
    const std::size_t vertex_bytes = stages_.vertex_bytes;
    if (vertex_bytes > 0)
      require_within(vertex_bytes, "bytes for each vertex",
                     device_.features().feedback_limits.maxTransformFeedbackBufferDataSize,
                     "maxTransformFeedbackBufferDataSize");
    const Storage captured(device_, count * vertex_bytes, true);
    device_.run(
        [&](VkCommandBuffer commands) {
          const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                            .renderPass = pass_.get(),
                                            .framebuffer = framebuffer_.get(),
                                            .renderArea = area_};
          vk().vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
          vk().vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_.get());
          bindings_.bind(commands, VK_PIPELINE_BIND_POINT_GRAPHICS);
          if (!sources_.empty())
            vk().vkCmdBindVertexBuffers(commands, 0, count_of(sources_), sources_.data(), starts_.data());
          if (vertex_bytes > 0) {
            VkBuffer target = captured.handle();
            constexpr VkDeviceSize start = 0;
            const VkDeviceSize size = std::max<VkDeviceSize>(count * vertex_bytes, 4);
            vk().vkCmdBindTransformFeedbackBuffersEXT(commands, 0, 1, &target, &start, &size);
            vk().vkCmdBeginTransformFeedbackEXT(commands, 0, 0, nullptr, nullptr);
          }
          vk().vkCmdDraw(commands, count, 1, 0, 0);
          if (vertex_bytes > 0) vk().vkCmdEndTransformFeedbackEXT(commands, 0, 0, nullptr, nullptr);
          vk().vkCmdEndRenderPass(commands);
        },
        "drawing", true);
    std::optional<runtime::StrayStore> stray = bindings_.collect();
    if (vertex_bytes > 0) driver::unpack_outputs(job_, launch_, {captured.mapped(), count * vertex_bytes});
    return stray;
  }

 private:
  void describe_attributes() {
    for (const Attribute& attribute : stages_.attributes) {
      const std::uint32_t source = count_of(sources_);
      sources_.push_back(bindings_.buffer_of(*attribute.from).handle());
      starts_.push_back(Buffer::guard_bytes + driver::start_of(*attribute.from));
      strides_.push_back({source, static_cast<std::uint32_t>(attribute.array->stride), VK_VERTEX_INPUT_RATE_VERTEX});
      std::uint32_t location = attribute.location;
      driver::for_each_location(attribute.array->element(), 0, [&](const shader::Type& type, std::uint64_t offset) {
        attributes_.push_back({location++, source, attribute_format(type), static_cast<std::uint32_t>(offset)});
      });
      require_within(location, "locations for attributes", device_.limits().maxVertexInputAttributes,
                     "maxVertexInputAttributes");
    }
  }

  void make_pass() {
    std::vector<VkAttachmentDescription> attachments;
    std::vector<VkAttachmentReference> by_location;
    std::vector<VkImageView> views;
    for (const auto& [location, channels, to] : stages_.colors) {
      require_within(location + 1, "outputs", device_.limits().maxColorAttachments, "maxColorAttachments");
      by_location.resize(std::max<std::size_t>(by_location.size(), location + 1), {VK_ATTACHMENT_UNUSED});
      by_location[location] = {count_of(attachments), VK_IMAGE_LAYOUT_GENERAL};
      blends_.resize(by_location.size());
      // The channels that the output lacks would be undefined.
      blends_[location].colorWriteMask = (1U << channels) - 1;
      attachments.push_back({.format = format_of(*to->image.shape.format),
                             .samples = VK_SAMPLE_COUNT_1_BIT,
                             .loadOp = VK_ATTACHMENT_LOAD_OP_LOAD,
                             .storeOp = VK_ATTACHMENT_STORE_OP_STORE,
                             .initialLayout = VK_IMAGE_LAYOUT_GENERAL,
                             .finalLayout = VK_IMAGE_LAYOUT_GENERAL});
      views.push_back(bindings_.image_of(*to).view(to->image.level.value_or(0)));
    }
    const auto differs = [this](const VkPipelineColorBlendAttachmentState& each) {
      return each.colorWriteMask != blends_.front().colorWriteMask;
    };
    if (std::ranges::any_of(blends_, differs))
      require_feature(device_.features().core.features.independentBlend, "independentBlend");
    const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS,
                                       .colorAttachmentCount = count_of(by_location),
                                       .pColorAttachments = by_location.data()};
    constexpr std::string_view doing = "setting up a draw";
    pass_ = device_.make(vk().vkCreateRenderPass, vk().vkDestroyRenderPass,
                         {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                          .attachmentCount = count_of(attachments),
                          .pAttachments = attachments.data(),
                          .subpassCount = 1,
                          .pSubpasses = &subpass},
                         doing);
    framebuffer_ = device_.make(vk().vkCreateFramebuffer, vk().vkDestroyFramebuffer,
                                {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                 .renderPass = pass_.get(),
                                 .attachmentCount = count_of(views),
                                 .pAttachments = views.data(),
                                 .width = area_.extent.width,
                                 .height = area_.extent.height,
                                 .layers = 1},
                                doing);
  }

  void make_pipeline() {
    const std::vector<VkPipelineShaderStageCreateInfo> stages = program_.stage_infos();
    const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                     .vertexBindingDescriptionCount = count_of(strides_),
                                                     .pVertexBindingDescriptions = strides_.data(),
                                                     .vertexAttributeDescriptionCount = count_of(attributes_),
                                                     .pVertexAttributeDescriptions = attributes_.data()};
    const VkPipelineInputAssemblyStateCreateInfo assembly{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
        .topology = launch_.drawing ? VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP : VK_PRIMITIVE_TOPOLOGY_POINT_LIST};
    const VkViewport viewport{0, 0, static_cast<float>(area_.extent.width), static_cast<float>(area_.extent.height),
                              0, 1};
    const VkPipelineViewportStateCreateInfo view{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                 .viewportCount = 1,
                                                 .pViewports = &viewport,
                                                 .scissorCount = 1,
                                                 .pScissors = &area_};
    // Vulkan's y points down, so this is GL's counter-clockwise.
    const VkPipelineRasterizationStateCreateInfo raster{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
        .rasterizerDiscardEnable = launch_.drawing ? VK_FALSE : VK_TRUE,
        .frontFace = VK_FRONT_FACE_CLOCKWISE,
        .lineWidth = 1};
    const VkPipelineMultisampleStateCreateInfo samples{
        .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT};
    const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                    .attachmentCount = count_of(blends_),
                                                    .pAttachments = blends_.data()};
    const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                            .stageCount = count_of(stages),
                                            .pStages = stages.data(),
                                            .pVertexInputState = &input,
                                            .pInputAssemblyState = &assembly,
                                            .pViewportState = &view,
                                            .pRasterizationState = &raster,
                                            .pMultisampleState = &samples,
                                            .pColorBlendState = &blend,
                                            .layout = program_.layout(),
                                            .renderPass = pass_.get()};
    VkPipeline made = nullptr;
    const VkResult result = vk().vkCreateGraphicsPipelines(device_.handle(), nullptr, 1, &info, nullptr, &made);
    pipeline_ = program_.take(device_, result, made);
  }

  const runtime::Job& job_;
  const Launch& launch_;
  Device& device_;
  Stages stages_;
  Program program_;
  Bindings bindings_;
  VkRect2D area_;
  std::vector<VkBuffer> sources_;
  std::vector<VkDeviceSize> starts_;
  std::vector<VkVertexInputBindingDescription> strides_;
  std::vector<VkVertexInputAttributeDescription> attributes_;
  std::vector<VkPipelineColorBlendAttachmentState> blends_;
  Owned<VkRenderPass> pass_;
  Owned<VkFramebuffer> framebuffer_;
  Owned<VkPipeline> pipeline_;
};

}  // namespace

std::optional<runtime::StrayStore> draw(const runtime::Job& job, const Launch& launch, const Launch* vertex,
                                        const std::shared_ptr<Device>& device, const shader::Limits& limits) {
  if (!device->can_draw()) throw Unsupported("the device has no queue for draws");

  return Draw(job, launch, vertex, device, limits).run();
}

}  // namespace glparity::vulkan
